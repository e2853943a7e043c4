package door

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/exam"
)

// InExam says whether a route admits a student in mid-exam. The zero value does
// not, so a new feature is closed during exams until its row says otherwise.
type InExam int

const (
	// Seated admits the browsers that have joined the sitting, from the addresses that the
	// exam allows, and no key. The caller's Person then reaches only the exam's course and exercises.
	Seated InExam = iota + 1
	// Anywhere is for a route that shows nobody's work and runs no code.
	Anywhere
)

// ExamCookieName names the cookie by which an exam knows a browser.
const ExamCookieName = "sparkler_exam"

var errKeyInExam = classroom.Errorf(classroom.InExam, "Your API keys are closed until your exam has ended.")

// checkExam is the one rule for students in mid-exam. It also gives the visit's person their sitting.
func (v *visit) checkExam(c echo.Context, route Route) (err error) {
	v.computer, v.inExam = Computer(c), route.InExam
	v.person.Sitting, err = v.judgeExam(c.Request().Context())
	return err
}

func (v *visit) judgeExam(ctx context.Context) (account.Sitting, error) {
	exams := v.door.config.Exams
	if exams == nil || v.person.Admin {
		return account.Sitting{}, nil
	}
	sitting, bar, err := exams.Sitting(ctx, v.person.ID, v.computer)
	switch {
	case err != nil || sitting.ID == 0 || v.inExam == Anywhere:
		return sitting, err
	case v.byKey:
		return sitting, errKeyInExam
	case v.inExam == Seated:
		return sitting, bar.Err(v.computer)
	}
	return sitting, classroom.ErrInExam
}

// examChanged reports whether a socket's person has started or ended an exam
// since it opened, or has been moved. It then has to pass the door again.
func (v *visit) examChanged(ctx context.Context) bool {
	sitting, err := v.judgeExam(ctx)
	if classroom.CodeOf(err) == classroom.Internal {
		return false
	}
	return err != nil || sitting.ID != v.person.Sitting.ID
}

// CheckKeyOwner applies the rule for exams on a route that reads keys itself.
func CheckKeyOwner(c echo.Context, owner account.Person) error {
	holder := visit{door: visitOf(c).door, person: owner, byKey: true}
	_, err := holder.judgeExam(c.Request().Context())
	return err
}

// leadToExam answers a page that is closed during an exam with the exam's own, and reports whether it did.
func leadToExam(c echo.Context, shown *classroom.Error) bool {
	v, r := visitOf(c), c.Request()
	if shown.Code != classroom.InExam || v == nil || v.byKey || !v.person.InExam() || r.Method != http.MethodGet ||
		strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.URL.Path, "/ws/") {
		return false
	}
	address := "/exams/" + strconv.FormatInt(v.person.Sitting.ExamID, 10)
	if r.URL.Path != "/" {
		address += "?closed"
	}
	_ = c.Redirect(http.StatusSeeOther, address) // If it cannot be written, nobody is left to tell.
	return true
}

// Computer returns where the request comes from. Only a trusted proxy's headers have a say in its address.
func Computer(c echo.Context) exam.Computer {
	remote, _ := netip.ParseAddrPort(c.Request().RemoteAddr)
	return exam.Computer{Token: cookieValue(c, ExamCookieName), Address: remote.Addr().Unmap()}
}

// NameComputer is Computer, and gives the browser a token if it has none. The page with the form
// for starting calls it, so that a form which is sent twice comes from one computer both times.
func NameComputer(c echo.Context) exam.Computer {
	at := Computer(c)
	if at.Token == "" {
		at.Token = rand.Text()
	}
	SetCookie(c, ExamCookieName, "/", at.Token, int(account.SessionLife.Seconds()))
	return at
}

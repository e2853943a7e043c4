package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
	"sparkler/web/lti/ltitest"
)

func TestEveryLatestGradeArrivesAfterAnOutageAndAKill(t *testing.T) {
	t.Parallel()
	b, data := buildServerBinary(t), t.TempDir()
	flags := []string{"--data", data, "--exercises", "../../web/webtest/testdata", "--listen", fmt.Sprint("127.0.0.1:", sandboxtest.FreePort(t))}
	server := b.serve(flags...)
	lms, admin := ltitest.Start(t, ltitest.Moodle, time.Now), ltitest.NewBrowser(t)
	shown := func(p ltitest.Page) string {
		t.Helper()
		match := regexp.MustCompile(`class="lms-value">([^<]+)`).FindStringSubmatch(p.Text)
		if match == nil {
			t.Fatalf("got %d %s, want a value to copy", p.Status, p.Text)
		}
		return match[1]
	}
	admin.Submit(admin.Get(server.url+server.find(`(/setup\?token=\S+)`)), "name", "Example Admin", "password", "a test's password")
	admin.Get(shown(admin.Do(http.MethodPost, server.url+"/admin/lms/invitation", "site="+lms.URL)) + lms.RegistrationQuery())

	members := []ltitest.User{{Subject: "teacher", Roles: []string{ltitest.Instructor}}}
	// Each student's last program is their best.
	programs := [][]string{{"print()"}, {"print()", "print('hello')"}, {"print('hello')", "print(input())"}}
	for i := range programs {
		members = append(members, ltitest.User{Subject: fmt.Sprint("student-", i), Roles: []string{ltitest.Learner}})
	}
	echo := lms.AddActivity(lms.AddCourse("a", members...), &ltitest.Activity{Custom: map[string]string{"sparkler": "exercise:echo"}, Maximum: 10})
	teacher := ltitest.NewBrowser(t)
	teacher.Submit(teacher.Get(lms.Page(echo, members[0])), "code", shown(admin.Do(http.MethodPost, server.url+"/lms/code", "")))
	var students []*ltitest.Browser
	for _, u := range members[1:] {
		student := ltitest.NewBrowser(t)
		student.Get(lms.Page(echo, u))
		students = append(students, student)
	}
	await := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(vmm.Scale(2 * time.Minute)); !done(); time.Sleep(100 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("waited in vain for %s: %s", what, admin.Get(server.url+"/lms?column=1").Text)
			}
		}
	}

	lms.Change(func() {
		lms.Intercept = func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) }
	})
	for i, student := range students {
		for n, code := range programs[i] {
			if got := student.Do(http.MethodPost, server.url+"/api/exercises/echo/submissions", fmt.Sprintf(`{"key":"%d","code":%q}`, n, code)); got.Status >= http.StatusBadRequest {
				t.Fatalf("got %d %s, want a receipt", got.Status, got.Text)
			}
		}
		// So one score is in the outbox at the kill, and the others are anywhere on their way to it.
		if i == 0 {
			await("a failure", func() bool { return strings.Contains(admin.Get(server.url+"/lms?column=1").Text, "cannot be reached") })
		}
	}
	if err := server.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = server.Wait()
	server = b.serve(flags...)
	lms.Change(func() { lms.Intercept = nil })
	for i, want := range []string{"0", "5", "10"} {
		await("the grade "+want, func() bool { return lms.Gradebook(echo, members[i+1]) == want })
	}
}

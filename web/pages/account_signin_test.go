package pages_test

import (
	"fmt"
	"net/url"
	"testing"

	"sparkler/classroom/account"
	"sparkler/web/webtest"
)

func TestSigningInLeadsToTheCourseWhoseCodeWasTyped(t *testing.T) {
	s := webtest.Start(t)
	student := s.Student("Sam")
	spring, err := s.Courses.Create(t.Context(), s.Admin("Admin").Person, "Spring")
	if err == nil {
		_, err = s.Accounts.JoinAs(t.Context(), student.Person, account.Credentials{Code: spring.Code})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ code, name, next, want string }{
		{s.Course.Code, "Sam", "", "/"},
		{spring.Code, "Sam", "", fmt.Sprint("/?course=", spring.ID)},
		{spring.Code, "Sam", "/progress", "/progress"},
		{"", "Admin", "", "/courses"},
	} {
		form := url.Values{"code": {c.code}, "name": {c.name}, "password": {webtest.Password}, "next": {c.next}}
		wantRedirect(t, s.Stranger().Post("/signin", form), c.want)
	}
}

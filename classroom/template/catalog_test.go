package template_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/vmm/sandboxtest"
)

// newKey returns a key that is not an operator's, and a way to revoke it.
func (s *shop) newKey() (sandbox.Owner, func()) {
	s.t.Helper()
	ctx, accounts := s.t.Context(), account.New(s.config.DB)
	token, err := accounts.CreateKey(ctx, "a tool")
	must(s.t, err)
	key, err := accounts.UseKey(ctx, token)
	must(s.t, err)
	return sandbox.Owner{Key: key.ID}, func() {
		_, _, err := accounts.RevokeKey(ctx, key.Owner, key.ID)
		must(s.t, err)
	}
}

func TestAKeysTemplatesAreItsOwnAndEndWithIt(t *testing.T) {
	s, ctx := newShop(t, nil), t.Context()
	ada, revoke := s.newKey()
	bob, _ := s.newKey()
	s.build(template.Operator, "tools", steps("WORKDIR /opt/shared"))
	s.build(template.OwnerOf(ada), "tools", steps("WORKDIR /opt/ada"))
	secret := s.ask(template.OwnerOf(ada), "secret", steps("ENV A=1"))
	s.await(secret, template.Built)

	for want, who := range map[string]sandbox.Owner{"/opt/ada": ada, "/opt/shared": bob} {
		if got, err := s.ForSandbox(ctx, who, "tools"); err != nil || got.Dir != want {
			t.Errorf("got %+v, %v, want the one in %s", got, err, want)
		}
	}
	for _, name := range []string{secret.Name, secret.ID} {
		_, err := s.ForSandbox(ctx, bob, name)
		wantRefusal(t, err, classroom.NotFound, "no template")
		wantRefusal(t, s.Delete(ctx, template.OwnerOf(bob), name), classroom.NotFound, "no template")
		if _, err := s.ForExercise(ctx, name); err == nil {
			t.Errorf("an exercise can name %s, which is a key's", name)
		}
	}
	listed, err := s.List(ctx, template.OwnerOf(bob))
	if names := fmt.Sprint(listed); err != nil || strings.Contains(names, "secret") || !strings.Contains(names, "tools") || !strings.Contains(names, "base") {
		t.Errorf("got %s, %v, want the ready and shared ones alone", names, err)
	}
	wantRefusal(t, s.Delete(ctx, template.OwnerOf(bob), "tools"), classroom.Forbidden, "not yours")
	wantRefusal(t, s.Delete(ctx, template.Operator, "base"), classroom.Forbidden, "built in")

	revoke()
	s.restart()
	sandboxtest.Eventually(t, "the revoked key's template is gone", func() bool {
		_, err := s.Get(ctx, template.OwnerOf(ada), "secret")
		return classroom.CodeOf(err) == classroom.NotFound
	})
}

func TestVersionsAreKeptWhileExercisesNameThem(t *testing.T) {
	s, ctx := newShop(t, nil), t.Context()
	pinned := &exercises.Exercise{
		ID: "pinned", Title: "Pinned", Language: "python", Template: "stats@1", PassingScore: 100,
		Tests: []exercises.Test{{Name: "one", ExpectedOutput: "1", Points: 1}},
	}
	_, err := s.config.Courses.Install(ctx, []*exercises.Exercise{pinned})
	must(t, err)
	for n := range 8 {
		s.build(template.Operator, "stats", steps(fmt.Sprint("ENV N=", n)))
	}
	s.await(s.ask(template.Operator, "stats", steps("WORKDIR /tmp/x")), template.Failed)

	roots := map[string]grader.Root{}
	for _, name := range []string{"stats", "stats@8", "stats@4", "stats@1", "base"} {
		roots[name], err = s.ForExercise(ctx, name)
		must(t, err)
	}
	if roots["stats"] != roots["stats@8"] || roots["stats"] == roots["stats@1"] || roots["base"] != (grader.Root{}) {
		t.Errorf("got %v, want the last good version for the bare name", roots)
	}
	for name, want := range map[string]string{"stats@3": "no version 3", "stats@9": "could not be built", "other": "no template", "base@1": "built in"} {
		_, err := s.ForExercise(ctx, name)
		if input, _ := errors.AsType[grader.InputError](err); !strings.Contains(string(input), want) {
			t.Errorf("got %v for %s, want %q", err, name, want)
		}
	}
	wantRefusal(t, s.Delete(ctx, template.Operator, "stats"), classroom.Conflict, "published exercises name it")

	// An exercise that is put away may come back, and so keeps its version.
	pinned.ID, pinned.Template = "other", ""
	_, err = s.config.Courses.Install(ctx, []*exercises.Exercise{pinned})
	must(t, err)
	s.build(template.Operator, "stats", steps("ENV N=last"))
	_, err = s.ForExercise(ctx, "stats@1")
	must(t, err)
	must(t, s.Delete(ctx, template.Operator, "stats"))
}

func TestOlderVersionsCountAgainstAnOwnersDiskAndMakeWay(t *testing.T) {
	const share = 500_000
	s, ctx := newShop(t, func(c *template.Config) { c.Builder.Roots.Limit = 4 * share }), t.Context()
	key, _ := s.newKey()
	owner := template.OwnerOf(key)
	upload, err := s.AddFiles(bytes.NewReader(recipetest.Tar(t, recipetest.Text("data", strings.Repeat("x", share/5)))))
	must(t, err)
	design := steps("COPY data /opt/") // with its upload, two fifths of the share
	design.Steps[0].Upload = upload
	for _, name := range []string{"one", "one", "one", "two"} {
		s.build(owner, name, design)
	}
	if one, err := s.Get(ctx, owner, "one"); err != nil || len(one.Builds) != 2 || one.Builds[0].Number != 3 {
		t.Errorf("got %+v, %v, want the two newest versions", one, err)
	}
	_, err = s.Build(ctx, owner, template.Request{Name: "three", Design: design})
	wantRefusal(t, err, sandbox.OverQuota, "with their older versions")
}

func TestTheOperatorMayReplaceTheCodeInterpreter(t *testing.T) {
	s := newShop(t, nil)
	for _, c := range []struct {
		dir   string
		state template.State
		want  string
	}{{"/tmp/x", template.Failed, ""}, {"/opt/own", template.Built, "/opt/own"}} {
		s.await(s.ask(template.Operator, template.CodeInterpreter, steps("WORKDIR "+c.dir)), c.state)
		if got, err := s.ForSandbox(t.Context(), sandbox.Local, template.CodeInterpreter); err != nil || got.Dir != c.want {
			t.Errorf("got %+v, %v once a build has %s, want the folder %q", got, err, c.state, c.want)
		}
	}
}

func TestRequestsPastALimitAreRefused(t *testing.T) {
	s, ctx := newShop(t, func(c *template.Config) { c.Quota = 2 }), t.Context()
	key, _ := s.newKey()
	owner, plain := template.OwnerOf(key), steps("ENV A=1")
	s.build(owner, "one", plain)
	refuses := func(r template.Request, code classroom.Code, words string) {
		t.Helper()
		_, err := s.Build(ctx, owner, r)
		wantRefusal(t, err, code, words)
	}
	for _, name := range []string{"", "7", "a/b", "a@1", strings.Repeat("a", 65)} {
		refuses(template.Request{Name: name, Design: plain}, classroom.Invalid, "template's name")
	}
	for _, name := range []string{"base", "python", template.CodeInterpreter} {
		refuses(template.Request{Name: name, Design: plain}, classroom.Conflict, "built-in")
	}
	refuses(template.Request{Name: "one", Design: plain}, classroom.Conflict, "already exists")
	for _, text := range []string{"--index-url=x", "a;b", "./a", "a @ http://a.test/a.whl", "git+ssh://a.test", "a/b", strings.Repeat("a", 201)} {
		refuses(template.Request{Name: "two", Design: template.Design{Python: []string{text}}}, classroom.Invalid, "no Python package")
		refuses(template.Request{Name: "two", Design: template.Design{JavaScript: []string{text}}}, classroom.Invalid, "no JavaScript package")
	}
	for words, design := range map[string]template.Design{
		"limit is 100":    steps(slices.Repeat([]string{"ENV A=1"}, 101)...),
		"longer than 32":  steps("RUN " + strings.Repeat("a", 32<<10+1)),
		"memory must be":  {Memory: vmm.MB},
		"names no port":   {Launch: sandbox.Launch{Until: "port", Target: "0"}},
		"up to 300":       {Launch: sandbox.Launch{Wait: 301 * time.Second}},
		"is no image":     {Recipe: recipe.Recipe{Image: "No Such"}},
		"may have 32 KB,": {Launch: sandbox.Launch{Command: strings.Repeat("a", 32<<10+1)}},
	} {
		refuses(template.Request{Name: "two", Design: design}, classroom.Invalid, words)
	}
	refuses(template.Request{Name: "two", Design: template.Design{Python: slices.Repeat([]string{"a"}, 101)}}, classroom.TooLarge, "limit is 100")
	refuses(template.Request{Name: "two", Design: steps(slices.Repeat([]string{"RUN " + strings.Repeat("a", 30<<10)}, 9)...)}, classroom.TooLarge, "256 KB")

	// While the store is locked, no build begins.
	unlock, err := s.config.Builder.Roots.Lock(ctx)
	must(t, err)
	defer unlock()
	for range 8 {
		s.ask(owner, "two", plain)
	}
	refuses(template.Request{Name: "two", Design: plain, Update: true}, sandbox.OverQuota, "yet to finish")
	refuses(template.Request{Name: "three", Design: plain}, sandbox.OverQuota, "may have 2 templates")
	s.Close()
	s.config.Builder.Roots.Limit = 4
	refuses(template.Request{Name: "two", Design: plain, Update: true}, sandbox.OverQuota, "templates may take")
}

func TestAnUploadLinkServesOneArchiveOfItsOwner(t *testing.T) {
	s := newShop(t, nil)
	key, _ := s.newKey()
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	_, err := packed.Write(recipetest.Tar(t, recipetest.Text("notes", "copied")))
	must(t, errors.Join(err, packed.Close()))
	link := func(size int) string {
		token, _, err := s.NewLink(template.Operator, "hash", int64(size))
		must(t, err)
		return token
	}
	send := func(token string) error { return s.Receive(token, reader(bytes.NewReader(archive.Bytes()))) }

	wantRefusal(t, s.Receive(link(4), reader(strings.NewReader("text"))), classroom.Invalid, "no gzipped tar")
	wantRefusal(t, send(link(archive.Len()-9)), classroom.Invalid, "damaged")
	token, late := link(archive.Len()), link(archive.Len())
	must(t, send(token))
	wantRefusal(t, send(token), classroom.Forbidden, "used")
	_, err = s.Uploaded(template.OwnerOf(key), "hash")
	wantRefusal(t, err, classroom.Invalid, "No files")
	design := steps("COPY notes /opt/")
	design.Steps[0].Upload, err = s.Uploaded(template.Operator, "hash")
	must(t, err)
	s.build(template.Operator, "copy", design)

	s.config.DB.Clock().Advance(61 * time.Minute)
	wantRefusal(t, send(late), classroom.Forbidden, "expired")
	_, _, err = s.NewLink(template.Operator, "hash", template.MaxUpload+1)
	wantRefusal(t, err, classroom.TooLarge, "512 MB")
	for range 500 {
		link(1)
	}
	_, _, err = s.NewLink(template.Operator, "hash", 1)
	wantRefusal(t, err, sandbox.OverQuota, "500 archives")
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/backup"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/exam"
	"sparkler/classroom/live"
	"sparkler/classroom/regrade"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/status"
	"sparkler/classroom/submission"
	"sparkler/classroom/template"
	"sparkler/classroom/trace"
	"sparkler/exercises"
	"sparkler/web"
	"sparkler/web/lti"
	"sparkler/web/openid"
)

var _ = register("serve", "Run the server.", &serveCmd{})

type serveCmd struct {
	Listen      string        `placeholder:"HOST:PORT" help:"The address to serve; port 0 picks a free one (default: 127.0.0.1:8080, or :443 with --domain)."`
	LAN         bool          `name:"lan" help:"Serve the local network too, and print the address for the class."`
	Data        string        `default:"./data" placeholder:"DIR" help:"The folder that holds everything the server stores (default: ${default})."`
	Exercises   string        `placeholder:"DIR" help:"Load the exercises under this folder, ahead of the built-in ones."`
	SourceLimit int           `placeholder:"KB" help:"The largest source file, where an exercise sets no limit (default: 50)."`
	BackupEvery time.Duration `group:"Backups" default:"24h" help:"How often the server backs itself up; 0 for never."`
	BackupKeep  int           `group:"Backups" default:"7" help:"How many of those backups are kept."`
	BackupDir   string        `group:"Backups" placeholder:"DIR" help:"Where they go (default: backups in the data folder)."`
	StopGrace   time.Duration `default:"20s" help:"How long grading in progress gets to finish when the server is stopped."`
	logFlags
	historyFlags
	outsideFlags
	apiFlags
	networkFlags
	buildFlags
	TemplateQuota int `group:"Templates" default:"10" help:"Templates that a course, or a key that is not an operator's, may have; 0 for none."`
	assistantFlags
	httpsFlags
	OIDC oidcFlags `embed:"" group:"Single sign-on"`
	sandboxFlags
	fleetFlags
}

func (c *serveCmd) Run(ctx context.Context) (err error) {
	// Whatever is quick to refuse comes before the sandboxes, which may be slow to start.
	if most := exercises.MaxFileBytes >> 10; c.SourceLimit < 0 || c.SourceLimit > most {
		return fmt.Errorf("--source-limit must be from 1 to %d", most)
	}
	if c.BackupKeep < 1 || c.BackupEvery != 0 && c.BackupEvery < time.Minute {
		return errors.New("--backup-keep must be at least 1, and --backup-every at least 1m or else 0")
	}
	if c.StopGrace < 0 || c.StopGrace > time.Hour {
		return errors.New("--stop-grace must be from 0s to 1h")
	}
	if err := errors.Join(c.checkHistory(), c.checkAPI(), flagWithin("template-quota", c.TemplateQuota, 0, 1000)); err != nil {
		return err
	}
	if err := c.checkAssistant(); err != nil {
		return err
	}
	if err := openid.Config(c.OIDC).Check(); err != nil {
		return err
	}
	jobeAllowed, err := parseRanges("--jobe-allow", c.JobeAllow)
	if err != nil {
		return err
	}
	judge0Keyless, pistonKeyless, err := c.keyless()
	if err != nil {
		return err
	}
	proxy, err := c.openProxy()
	if err != nil {
		return err
	}
	builder, err := c.builder(c.trustFlag, c.Data)
	if err != nil {
		return err
	}
	var own []*exercises.Exercise
	if c.Exercises != "" {
		if own, err = exercises.LoadAll(c.Exercises); err != nil {
			return fmt.Errorf("cannot load the exercises in %s:\n%w", c.Exercises, err)
		}
	}
	log, flush := c.openLog()
	defer flush()
	listener, err := c.openEntrance(ctx, log)
	if err != nil {
		return err
	}
	defer listener.Close()
	database, err := db.Open(ctx, c.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	defer c.KeepHistory.Enforce(database, log)()
	defer status.WatchDisk(database, log)()

	boxes, err := c.openSandboxes(ctx, sandboxUse{Private: []string{c.Data, c.BackupDir}, Serving: true, Roots: builder.Roots, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()

	accounts, courses := account.New(database), course.New(database)
	courses.SourceLimit = c.SourceLimit
	templates := boxes.startTemplates(template.Config{DB: database, Courses: courses, Builder: builder, Quota: cmp.Or(c.TemplateQuota, -1), Serving: true, Log: log})
	defer templates.Close()

	if err := boxes.awaitWorker(ctx, own, log); err != nil {
		return err
	}
	if err := discoverCases(ctx, boxes, own, log); err != nil {
		return err
	}
	greeting := banner{data: c.Data, own: len(own), isolation: boxes.Isolation, languages: boxes.Grader.Languages()}
	greeting.address, greeting.classAddresses, greeting.workers = listener.address, listener.classAddresses, boxes.aboutWorkers
	if greeting.course, err = courses.Install(ctx, own); err == nil {
		greeting.setupToken, err = accounts.NewSetupToken(ctx)
	}
	if errors.Is(err, db.ErrFull) && greeting.course.ID != 0 {
		greeting.own, greeting.setupToken = 0, ""
		log.Warn("the disk is full, so the exercises stay as they were stored; restart once there is room to load new ones")
	} else if err != nil {
		return err
	}

	drafts := draft.New(database, courses)
	hub, err := live.Start(ctx, live.Config{DB: database, Courses: courses, Drafts: drafts, Log: log})
	if err != nil {
		return err
	}
	defer hub.Close()
	submissions := submission.Start(submission.Config{DB: database, Courses: courses, Grader: boxes.Grader, Log: log, OnGraded: hub.Graded, Room: boxes.room()})
	defer submissions.Close()
	regrades := regrade.Start(regrade.Config{DB: database, Courses: courses, Submissions: submissions, Log: log})
	defer regrades.Close()
	exams := exam.Start(exam.Config{DB: database, Courses: courses, Submissions: submissions, Log: log})
	defer exams.Close()

	lent, err := sandbox.Start(ctx, c.lending(boxes, sandbox.Config{DB: database, Accounts: accounts, Proxy: proxy, Templates: templates.ForSandbox, Log: log}))
	if err != nil {
		return err
	}
	defer lent.Close()

	traces := trace.New(database)
	defer traces.Enforce(c.KeepTraces, log)()
	assisting, err := c.openAssistant(boxes, proxy, traces, log)
	if err != nil {
		return err
	}

	shelf := backup.Start(backup.Config{DB: database, Dir: c.BackupDir, Every: c.BackupEvery, Keep: c.BackupKeep, Log: log})
	defer shelf.Close()
	tool := lti.Start(database, accounts, courses, log)
	defer tool.Close()
	ctx, stop := context.WithCancel(ctx)
	wait := listener.begin(ctx)
	defer func() {
		stop()
		err = errors.Join(err, wait())
	}()

	var classURL string
	if len(greeting.classAddresses) > 0 {
		classURL = greeting.classAddresses[0]
	}
	log.Info("serving", "version", version(), "address", listener.address, "isolation", boxes.Isolation.Name, "detail", boxes.Isolation.Detail)
	fmt.Print(greeting)
	if err := tellSystemd(ctx, "READY=1"); err != nil {
		log.Warn("cannot tell systemd that the server is ready", "error", err)
	}
	return web.Serve(ctx, listener, web.Config{
		DB: database, Accounts: accounts, Courses: courses, Drafts: drafts, Live: hub, Submissions: submissions, Regrades: regrades,
		Grader: boxes.Grader, Pool: boxes.Pool, Isolation: boxes.Isolation, Log: log, ClassURL: classURL,
		LMSSecret: c.LMSSecret, JobeAllowed: jobeAllowed, LMS: tool, Exams: exams,
		Sandboxes: lent, Templates: templates, Guard: proxy.Guard, Workers: boxes.Fleet,
		Version: version(), StopGrace: c.StopGrace, Assistant: assisting,
		Judge0Keyless: judge0Keyless, PistonKeyless: pistonKeyless,
		Backups: shelf, History: c.KeepHistory, Proxies: listener.proxies, OIDC: openid.Config(c.OIDC),
	})
}

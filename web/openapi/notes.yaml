# The words of the OpenAPI document. Texts are Markdown. A test fails where this file and the code differ.

introduction: |
  Programs and Sparkler's own pages use the same routes. A program sends `Authorization: Bearer KEY`. Staff make keys on their [account's page](/account), and an operator makes one with `sparkler key create NAME`. A key needs one of the scopes that a route names, and an operator's key has them all.

  A body is read as JSON whatever its `Content-Type`. Unknown fields are ignored, and a missing one counts as empty. Answers may gain fields, and an empty list may come as `null`.

groups:
  - name: Running
    text: A program is `code`, or else `files`. One that fails is still a 200, with its outcome.
    routes:
      - route: POST /api/run
        id: run
        summary: Run a program
        text: Each run has a fresh sandbox.
        parameters: [course]
        example: {language: python, code: "print(input() * 2)", stdin: ab}
      - route: POST /api/trace
        id: trace
        summary: Step through a Python program
        text: Runs it in a fresh sandbox, and records its variables at each line.
        parameters: [course]
        example: {code: "total = 1 + 2"}
      - route: GET /api/languages
        id: listLanguages
        summary: List the languages
      - route: GET /healthz
        id: health
        summary: See whether the server can run code
        text: It is 200 while a sandbox exists or can be started. `HEAD` works too.
        statuses: {503: "No sandbox can be started, or the server is stopping."}

  - name: Grading
    text: For a student, an exercise whose assignment has not opened is a 404 on every route.
    routes:
      - route: POST /api/exercises/:id/check
        id: check
        summary: Grade a program, and record nothing
        text: A student gets the visible tests alone. Staff and their keys also get the hidden tests' verdicts.
        parameters: [exercise, course]
        example: {code: "print(sum(map(int, input().split())))"}
      - route: POST /api/exercises/:id/submissions
        id: submit
        summary: Submit a program
        text: The receipt is sent once the submission is on disk. After the closing time, or with no attempt left, a student's new submission is a 403; a repeat still gets its receipt.
        parameters: [exercise, course]
        example: {key: 5b1f0c9e, code: "print(sum(map(int, input().split())))"}
      - route: GET /api/submissions/:id
        id: getSubmission
        summary: Fetch a submission's result
        text: The author and the course's staff can fetch it. Of a hidden test the author gets the name, verdict and points; staff get everything when the work is somebody else's.
        parameters: [submission, wait]
      - route: GET /api/exercises/:id/hints
        id: listHints
        summary: List the hints that the caller has opened
        parameters: [exercise, course]
      - route: GET /api/exercises/:id/given
        id: listGiven
        summary: List an exercise's read-only and data files
        parameters: [exercise, course]
      - route: GET /api/exercises/:id/data
        id: getData
        summary: Download a data file
        parameters: [exercise, data name, course]
        statuses: {206: The part that a Range header asked for.}
      - route: POST /lms/submit
        id: submitSigned
        summary: Submit for a student, from another system
        text: The signature takes a key's place. It waits for the result.
        parameters: [signature, idempotency]
        example: {student_id: s1042, assignment_id: sum-of-two, code: "print(sum(map(int, input().split())))"}
        statuses: {202: "Handed in, and not graded yet."}

  - name: Assistant
    text: A task is a question for the model, or code to run without one. Its code can call tools that the client registers and answers. These routes take keys alone, and each waits until the task has ended or needs the client.
    routes:
      - route: POST /api/assistant/tasks
        id: startTask
        summary: Ask a question, or run code with tools
        text: A question is a 409 on a server that has no model. A model that fails is still a 200, with the state `failed`.
        parameters: [task wait]
        example: {language: python, code: "print(open('/input/a.txt').read())", inputs: [{name: a.txt, data: aGk=}]}
      - route: GET /api/assistant/tasks/:id
        id: getTask
        summary: Wait for a task
        parameters: [task, task wait]
      - route: POST /api/assistant/tasks/:id/calls/:call
        id: answerCall
        summary: Answer a tool call, or approve or refuse one
        text: It is a 409 if the call is not waiting.
        parameters: [task, call, task wait]
        example: {result: 21.5}
      - route: DELETE /api/assistant/tasks/:id
        id: stopTask
        summary: Stop a task
        parameters: [task]

  - name: Library
    text: These are for a course's staff, and those that change something for its instructors.
    routes:
      - route: GET /api/library
        id: listLibrary
        summary: List a course's exercises
        parameters: [course]
      - route: POST /api/library
        id: upload
        summary: Upload exercises
        text: The body is the bytes of a zip, or of a YAML or JSON file. Whoever instructs several courses must name one. The status is 200 even if some exercises are refused or fail the check, and 400 if the file is refused whole.
        parameters: [upload name, publish, language, locale, course]
      - route: POST /api/library/:slug/publish
        id: publish
        summary: Publish a version
        text: It is a 409 if that is not the newest version, or has not passed the check and `anyway` is not set.
        parameters: [slug, course]
        example: {version: 1}

  - name: Drafts
    text: A draft is a log of edits to a person's files. An editor opens it, and then sends what is typed.
    routes:
      - route: GET /api/exercises/:id/draft
        id: openDraft
        summary: Open an exercise's draft
        parameters: [exercise, course, student]
      - route: POST /api/exercises/:id/draft
        id: saveDraft
        summary: Save edits to an exercise's draft
        text: &refusal A refusal also has `acceptable`, the number of the edits that would pass.
        parameters: [exercise, course, student]
      - route: GET /api/exercises/:id/replay
        id: outlineReplay
        summary: Outline a draft's history
        parameters: [exercise, course, student]
      - route: GET /api/exercises/:id/replay/edits
        id: listEdits
        summary: Fetch a draft's edits
        text: &edits It sends the next 10,000 edits or 4 MB, and is a 409 if the log was pruned or merged meanwhile.
        parameters: [exercise, draft, after, course, student]
      - route: GET /api/exercises/:id/replay/starter
        id: getStarter
        summary: Fetch the present starter files
        parameters: [exercise, course, student]
      - route: GET /api/exercises/:id/replay/submissions/:submission
        id: getSubmitted
        summary: Fetch the files of one of a draft's submissions
        parameters: [exercise, submitted, course, student]

  - name: Projects
    text: A project of the playground is its owner's alone, until they share a link to it.
    routes:
      - route: GET /api/projects/:id/draft
        id: openProject
        summary: Open a project's draft
        parameters: [project]
      - route: POST /api/projects/:id/draft
        id: saveProject
        summary: Save edits to a project
        text: *refusal
        parameters: [project]
      - route: GET /api/projects/:id/replay
        id: outlineProjectReplay
        summary: Outline a project's history
        parameters: [project]
      - route: GET /api/projects/:id/replay/edits
        id: listProjectEdits
        summary: Fetch a project's edits
        text: *edits
        parameters: [project, draft, after]
      - route: GET /api/projects/:id/link
        id: getLink
        summary: Fetch a project's link
        parameters: [project]
      - route: POST /api/projects/:id/link
        id: setLink
        summary: Turn a project's link on or off
        text: It takes no key, since a link would outlast the key.
        parameters: [project]
        example: {shared: true}
      - route: GET /api/shared/:link
        id: getShared
        summary: Read a shared project
        parameters: [link]

  - name: Embedding
    text: An exercise or a snippet in another site's page uses these. Nothing is recorded.
    routes:
      - route: POST /api/embed/:token/run
        id: runEmbedded
        summary: Run a visitor's program
        parameters: [token]
        example: {code: "print(sum(map(int, input().split())))"}
      - route: POST /api/embed/:token/check
        id: checkEmbedded
        summary: Try a visitor's program on the visible tests
        parameters: [token]
        example: {code: "print(sum(map(int, input().split())))"}

  - name: For the pages
    text: These serve the exercise editor, the workspace and the marking desk, and may change with them.
    routes:
      - route: GET /api/library/:slug
        id: openExercise
        summary: Open an exercise in the editor
        parameters: [slug, version, course]
      - route: POST /api/library/:slug/unsaved
        id: keepUnsaved
        summary: Keep the caller's unsaved changes
        parameters: [slug, course]
      - route: POST /api/library/:slug/discard
        id: discardUnsaved
        summary: Discard the caller's unsaved changes
        parameters: [slug, course]
      - route: POST /api/library/:slug/versions
        id: saveVersion
        summary: Save a new version
        parameters: [slug, course]
      - route: POST /api/library/:slug/outputs
        id: fillOutputs
        summary: Run the solution for the tests' expected outputs
        parameters: [slug, course]
      - route: POST /api/library/:slug/cases
        id: findCases
        summary: Find the cases in the unit test files
        parameters: [slug, course]
      - route: POST /api/library/:slug/check
        id: checkExercise
        summary: Check the newest version against its own solution
        parameters: [slug, course]
      - route: POST /api/library/:slug/mutations
        id: tryMutations
        summary: Find small changes to the solution that the tests miss
        parameters: [slug, course]
      - route: POST /api/library/:slug/preview
        id: previewDescription
        summary: Render a description
        parameters: [slug, course]
      - route: POST /api/library/:slug/rehearsal
        id: rehearse
        summary: Grade a program on any version, as a student would see it
        parameters: [slug, course]
        example: {version: 1, code: "print(sum(map(int, input().split())))"}
      - route: GET /api/library/:slug/news
        id: getNews
        summary: See whether an exercise has changed
        parameters: [slug, course]
      - route: POST /api/library/:slug/news
        id: markSeen
        summary: Note that the caller has seen a version
        parameters: [slug, course]
        example: {seen: 1}
      - route: POST /api/notebook/text
        id: renderText
        summary: Render a notebook's Markdown as safe HTML
        example: {texts: ["# Title"]}
      - route: GET /api/exams/:id/clock
        id: getClock
        summary: Read the caller's clock in an exam
        parameters: [exam]
      - route: POST /api/exercises/:id/late
        id: keepLateWork
        summary: Keep apart edits that arrived after an exam's end
        parameters: [exercise, course]
      - route: POST /api/marking/work/:id/stay
        id: stayAtDesk
        summary: Say that the caller is marking a submission, and see who else is
        parameters: [submission]

parameters:
  course: {type: integer, text: "One of the caller's courses. Without it, the first that fits is used."}
  student: {type: integer, text: "Whose draft, for staff. Without it, the caller's own."}
  exercise: {name: id, in: path, text: The exercise's id., example: sum-of-two}
  slug: {in: path, text: The exercise's id., example: sum-of-two}
  submission: {name: id, in: path, type: integer, text: The id in the submission's receipt.}
  submitted: {name: submission, in: path, type: integer, text: The id in the submission's receipt.}
  project: {name: id, in: path, type: integer, text: The number in the project's address.}
  exam: {name: id, in: path, type: integer, text: The number in the exam's address.}
  link: {in: path, text: The end of the shared address.}
  token: {in: path, text: The end of the embedded frame's address.}
  wait: {type: integer, text: "Seconds, at most 50, for which to hold the answer while the status is `queued`."}
  task: {name: id, in: path, text: The id that starting it gave.}
  call: {in: path, type: integer, text: "The id of one of the task's `calls`."}
  task wait: {name: wait, type: integer, text: "Seconds, at most 60, for which to hold the answer while the state is `running`. The default is 30."}
  data name: {name: name, required: true, text: The file's name.}
  upload name: {name: name, text: "The file's name. It is read as a zip unless this ends in `.yaml`, `.yml` or `.json`."}
  publish: {type: boolean, text: "Whether to publish what passes the check. The default is `true`."}
  language: {text: "For another tool's exercise that names no language."}
  locale: {text: "For another tool's exercise with descriptions in several human languages."}
  version: {type: integer, text: A version's number.}
  draft: {required: true, text: The outline's `draft`.}
  after: {type: integer, required: true, text: The version after which the edits begin.}
  signature: {name: X-LMS-Signature, in: header, required: true, text: "The HMAC-SHA256 of the body's bytes, in hex, under the server's or a course's secret."}
  idempotency: {name: Idempotency-Key, in: header, text: Stands in for `idempotency_key`.}

errors:
  400: "`invalid`: malformed JSON, a bad file name, or an unknown or unavailable language. A wrong method is a 405 with this code."
  401: "`unauthenticated`: no key or cookie, an unknown, revoked or suspended key, or a sign-in that has ended."
  403: "`forbidden`: the caller's role or the key's scope does not allow it, another site sent it, the assignment has closed, or no attempt is left. `in_exam` and `exam_over`: an exam closes this to the caller."
  404: "`not_found`: there is no such thing, or it is not the caller's to see."
  409: "`conflict`: a submission's key was used for other work, or what the request builds on has changed. Drafts have codes of their own."
  413: "`too_large`: the body or a source file is over its limit."
  429: "`throttled`: too many requests, runs or waiting submissions. For a rate, `Retry-After` says how long to wait."
  500: "`internal`: the server's fault. The cause is in its log."
  503: "`unavailable`: no sandbox came free in time, the disk is full, the server is stopping, or a submission's language is not installed."

fields:
  door.Refusal:
    code: The kind of error. It is stable.
    error: Safe to show to a person. It may be reworded.
    request_id: For the server's own fault, the request's id in its log.
  course.Source:
    code: The text of the entry file.
    files: All the program's files, in place of `code`.
  exercises.File:
    name: A relative path with forward slashes.
  course.Run:
    language: "`python` (the default), or another `id` from the list of languages."
    exercise: An exercise whose language, data files and limits apply.
  api.runRequest:
    stdin: The program's input.
  api.traceRequest:
    stdin: The program's input.
    ask: End the trace where the program wants more than `stdin`. Otherwise it finds the end of its input.
    seed: For `random` and for hashes.
    test: The name of a visible test of `exercise`, in place of `stdin`. A hidden test's name gets 404.
    input: The input or the call, where `test` is a generated test.
  api.submitRequest:
    key: A random text of up to 128 bytes, made for each submission and kept for its retries. A repeat returns the same submission, even when both arrive at once. The same key with other text, or for another exercise, is a 409.
  api.health:
    status: "`ok`, `disk_full`, `no_workers`, `stopping` or `unavailable`."
  api.receipt:
    version: The version of the exercise that it was submitted to, and is graded by.
    status: "`queued`: waiting or being graded. `graded`: `result` or `withheld` is present. `held`: grading failed three times through the server's fault; it uses no attempt, and counts for nothing until staff put it back in the queue."
    place: While it waits, its place in the line.
    result: Where staff mark the exercise, this has the tests' score alone.
    withheld: Takes the place of a student's `result` and `counted_score` until the assignment releases them.
    untested: The exercise has no tests, so there is no `result`.
    awaits_mark: There is no mark yet that the caller may see, and so no `counted_score`.
    late_days: By the student's present dates, so an extension changes it.
    late_penalty: The percentage of its score that it loses for being late.
    collected: It is the last draft of an exam, which the server handed in.
    counted_score: What is left after the penalty, with any mark included.
  submission.Preview:
    until: The time of release, if there is one.
    tests: The visible ones.
  submission.Hints:
    total: Counts the closed ones too.
  grader.Language:
    install: The command that makes an unavailable language available.
    repl: Whether it has a REPL.
  grader.RunResult:
    stderr: Ends with `message`. It holds the compiler's output if the program did not compile.
  grader.Outcome:
    success: Whether it exited with 0 within its limits.
    exit_code: As a shell reports it.
    verdict: "On failure: `runtime_error`, `compile_error`, `time_limit`, `memory_limit` or `output_limit`."
    message: A sentence on the limit or the crash, if there was one.
    execution_time: Seconds, without compiling.
    cpu_time: Seconds, without compiling.
    memory_used: The peak, in bytes.
    warm: It began on a process that was started ahead of need.
  grader.Result:
    path: Set only by `sparkler grade`.
    score: From 0 to 100. It is never rounded up to a pass or to 100.
    feedback: Plain sentences, which tell no more of a hidden test than its name and verdict.
    hints: The first hint, when the score is below 50.
    compile_output: The compiler's errors, or its warnings.
    rule_penalty: The percentage of `score` that `broken_rules` have cost.
    tests: In the exercise's order.
  grader.TestResult:
    verdict: "`passed`, `wrong_answer`, `runtime_error`, `time_limit`, `memory_limit`, `output_limit` or `compile_error`."
    points: What the test is worth.
    actual_output: The output as it was compared, and `[hidden]` for a hidden test.
    partial: A checker accepted the output for less than its points.
    note: The teacher's message for a test that failed.
    comparison: How the output was judged, where that is unusual.
    call: A function test's call, with `expected` and `returned`, in the language's notation.
    case: The framework's name for a unit test.
    search: How a generated test came to its input.
    staff_message: A checker's message. Students never get it.
    transcript: What a terminal would have shown, with prompts and typed lines.
    hidden_output: For staff, the output of a hidden test's wrong answer.
    near_miss: How a wrong output is almost right.
    message: A sentence on why the test failed.
    cpu_time: Seconds.
    memory_used: The peak, in bytes.
    steppable: The test failed, and can be stepped through.
  grader.GroupResult:
    group: The group that this one is in.
    needs: A group that this one requires, and that did not pass.
  explain.Explanation:
    diagnostics: A compiler's messages, or the place of a crash.
    cause: A sentence on the likely cause of a well-known error.
  grader.Trace:
    ending: "`finished`, `error`, `input`, `step_limit`, `size_limit` or `stopped`."
    message: Why the steps end before the program did.
    stray: What was written past `sys.stdout` and `sys.stderr`.
  grader.Step:
    event: "`line` before a line runs, `call`, `return`, `yield`, `exception`, `stop` where the trace was cut, or `end`."
    stack: The ids of the frames, outermost first.
    hidden: The number of calls that are left out of a deep stack.
    changed: The frames and objects that are new, or differ from the step before.
    output: What was printed since the step before.
  grader.Node:
    kind: "`globals`, `call`, `list`, `set`, `dict` or `object`."
    more: The number of slots that are left out.
  grader.Slot:
    ref: The id of an object, in place of `text`.
  signed.request:
    student_id: A string or a number, like the other ids.
    assignment_id: An assignment's id or, under the server's secret, an exercise's.
    idempotency_key: Makes a retry count once.
    timestamp: Seconds since 1970, or a time such as `2030-01-31T12:00:00Z`.
  signed.answer:
    score: Null where there is none to tell, so that nobody records a zero.
  authoring.Entry:
    latest: The newest version's number.
    published: The number of the version that students get, or 0.
    unsaved: The caller has changes that are in no version.
  authoring.State:
    check: The newest version's, if it has had one. It has a `problem` if it failed.
    outdated: The number of submissions that an older version graded.
    history: Newest first.
  authoring.Outcome:
    path: Where the upload had it.
    change: "`created`, `updated`, `unchanged` or `refused`."
    problems: Why it was refused.
    published: Whether this request published it.
    import: For another tool's exercise, what was left out and chosen.
  library.uploadReport:
    course: The course's title.
  library.publication:
    version: The newest version's number.
    anyway: Publish it though it has not passed the check.
  draft.Snapshot:
    draft: A random name for the draft, which each batch of edits repeats.
    version: The number of edits so far.
  draft.Batch:
    draft: As the draft was opened with.
    version: The version that the edits build on.
    now: The sender's clock in milliseconds, against which each edit's `at` is read.
  draft.Edit:
    changes: A CodeMirror ChangeSet, whose offsets count UTF-16 units.
    content: The text of an added file.
    client: Names the page load that made the edit.
    seq: Counts that client's edits.
    at: Milliseconds since 1970.
  draft.Answer:
    accepted: The edits are on disk. Otherwise the sender rebases them over `entries`, and tries again.
    entries: The log after the batch's version, with the accepted edits.
    origin: Set if the batch's version has been pruned. `entries` then follow it.
  replay.Outline:
    files: Those at the version `from`. The edits lead from there to `to`.
    coauthors: Names for the edits' `by`.
  replay.Edit:
    by: Who typed it, unless that is the draft's owner.
    automatic: It brought starter files or a merged draft, and nobody typed it.
  playground.projectLink:
    url: Empty while the project is not shared.
  pages.given:
    source_limit: In KB, or 0 for the default.
  exams.clockState:
    now: Milliseconds since 1970, like `ends`.
  callback.Request:
    question: For the model. Give this or `code`.
    instructions: Added to the system prompt.
    language: "Of `code`: `python` or `javascript`."
    inputs: Read-only files under `/input`.
  callback.Tool:
    parameters: The JSON Schema of its arguments, which are an object.
    needs_approval: Each call first comes as an approval.
  callback.Status:
    state: "`running`, `waiting` for the client, `done` or `failed`."
    calls: Those that wait for the client.
    answer: The model's reply so far, and its answer once the task is done.
    checked: The answer followed a run that succeeded, and printed or saved something.
    artefacts: The files in `/output`, once the task has ended.
    trace: The path of its trace's page, once the task has ended.
  callback.Call:
    kind: "`call` wants a result or an error, and `approval` a yes or no."
  callback.Response:
    result: Any JSON, which `call_tool` returns.
    error: Raised in the code as a `ToolError`.
    approved: For an approval.

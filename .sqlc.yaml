# One entry per feature. Generate with: make generate
version: "2"
sql:
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/account
    gen: {go: {package: query, out: classroom/account/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/activity
    gen: {go: {package: query, out: classroom/activity/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/assignment
    gen: {go: {package: query, out: classroom/assignment/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/audit
    gen: {go: {package: query, out: classroom/audit/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/authoring
    gen: {go: {package: query, out: classroom/authoring/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/comment
    gen: {go: {package: query, out: classroom/comment/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/course
    gen: {go: {package: query, out: classroom/course/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/draft
    gen: {go: {package: query, out: classroom/draft/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/embedding
    gen: {go: {package: query, out: classroom/embedding/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/errand
    gen: {go: {package: query, out: classroom/errand/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/exam
    gen: {go: {package: query, out: classroom/exam/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/gradebook
    gen: {go: {package: query, out: classroom/gradebook/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/live
    gen: {go: {package: query, out: classroom/live/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/lti
    gen: {go: {package: query, out: classroom/lti/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/marking
    gen: {go: {package: query, out: classroom/marking/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/playground
    gen: {go: {package: query, out: classroom/playground/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/record
    gen: {go: {package: query, out: classroom/record/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/recovery
    gen: {go: {package: query, out: classroom/recovery/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/regrade
    gen: {go: {package: query, out: classroom/regrade/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/replay
    gen: {go: {package: query, out: classroom/replay/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/roster
    gen: {go: {package: query, out: classroom/roster/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/sandbox
    gen: {go: {package: query, out: classroom/sandbox/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/signed
    gen: {go: {package: query, out: classroom/signed/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/similarity
    gen: {go: {package: query, out: classroom/similarity/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/sso
    gen: {go: {package: query, out: classroom/sso/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/status
    gen: {go: {package: query, out: classroom/status/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/submission
    gen: {go: {package: query, out: classroom/submission/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/template
    gen: {go: {package: query, out: classroom/template/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/term
    gen: {go: {package: query, out: classroom/term/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/trace
    gen: {go: {package: query, out: classroom/trace/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/tutoring
    gen: {go: {package: query, out: classroom/tutoring/internal/query, omit_unused_structs: true}}

# One entry per feature. Generate with: make generate
version: "2"
sql:
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/account
    gen: {go: {package: query, out: classroom/account/internal/query, omit_unused_structs: true}}
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/audit
    gen: {go: {package: query, out: classroom/audit/internal/query, omit_unused_structs: true}}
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
    queries: classroom/submission
    gen: {go: {package: query, out: classroom/submission/internal/query, omit_unused_structs: true}}

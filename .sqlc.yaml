# One entry per feature. Generate with: sqlc generate -f .sqlc.yaml
version: "2"
sql:
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/account/queries.sql
    gen:
      go:
        package: query
        out: classroom/account/internal/query
        omit_unused_structs: true
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/course/queries.sql
    gen:
      go:
        package: query
        out: classroom/course/internal/query
        omit_unused_structs: true
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/submission/queries.sql
    gen:
      go:
        package: query
        out: classroom/submission/internal/query
        omit_unused_structs: true
  - engine: sqlite
    schema: classroom/db/migrations
    queries: classroom/draft/queries.sql
    gen:
      go:
        package: query
        out: classroom/draft/internal/query
        omit_unused_structs: true

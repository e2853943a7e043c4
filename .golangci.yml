version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, rowserrcheck, sqlclosecheck]
  settings:
    depguard:
      # Imports point one way: cmd > web > assistant > classroom > grader > vmm.
      rules:
        web:
          files: ["**/web/**"]
          deny:
            - {pkg: sparkler/cmd, desc: commands sit above web}
        web-without-sql:
          files: ["**/web/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: queries belong to classroom}
        assistant:
          files: ["**/assistant/**"]
          deny:
            - {pkg: sparkler/cmd, desc: commands sit above assistant}
            - {pkg: sparkler/web, desc: web sits above assistant}
            - {pkg: github.com/labstack/echo, desc: routes belong to web}
            - {pkg: github.com/a-h/templ, desc: HTML belongs to web}
        classroom:
          files: ["**/classroom/**"]
          deny:
            - {pkg: sparkler/cmd, desc: commands sit above classroom}
            - {pkg: sparkler/web, desc: web sits above classroom}
            - {pkg: sparkler/assistant, desc: assistant sits above classroom}
            - {pkg: github.com/labstack/echo, desc: HTTP belongs to web}
            - {pkg: github.com/a-h/templ, desc: HTML belongs to web}
        grader:
          files: ["**/grader/**"]
          deny:
            - {pkg: sparkler/cmd, desc: commands sit above grader}
            - {pkg: sparkler/web, desc: web sits above grader}
            - {pkg: sparkler/assistant, desc: assistant sits above grader}
            - {pkg: sparkler/classroom, desc: classroom sits above grader}
            - {pkg: database/sql, desc: grader knows no SQL}
            - {pkg: net/http, desc: grader knows no HTTP}
        vmm:
          files: ["**/vmm/**"]
          deny:
            - {pkg: sparkler/cmd, desc: commands sit above vmm}
            - {pkg: sparkler/web, desc: web sits above vmm}
            - {pkg: sparkler/assistant, desc: assistant sits above vmm}
            - {pkg: sparkler/classroom, desc: classroom sits above vmm}
            - {pkg: sparkler/grader, desc: vmm knows no languages}
            - {pkg: sparkler/exercises, desc: vmm knows no exercises}
            - {pkg: database/sql, desc: vmm knows no SQL}
        leaves:
          files: ["**/exercises/**", "**/static/**"]
          deny:
            - {pkg: sparkler/cmd, desc: exercises and static import no layer}
            - {pkg: sparkler/web, desc: exercises and static import no layer}
            - {pkg: sparkler/assistant, desc: exercises and static import no layer}
            - {pkg: sparkler/classroom, desc: exercises and static import no layer}
            - {pkg: sparkler/grader, desc: exercises and static import no layer}
            - {pkg: sparkler/vmm, desc: exercises and static import no layer}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true

version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: # returns its receiver, for chaining
        - (*github.com/filbert/filbert/storage/diag.Diagnostic).Suggest
    staticcheck: # the defaults, but an embedded field may be named for clarity
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
    # Imports go one way: cmd/sandbox -> scripting/tools -> scripting -> glue -> engine -> storage.
    depguard:
      rules:
        goja:
          files: ["${base-path}/storage/**", "${base-path}/engine/**", "${base-path}/scripting/tools/**", "${base-path}/cmd/**"]
          deny:
            - { pkg: github.com/dop251/goja, desc: only glue and scripting know the script runtime }
        storage:
          files: ["${base-path}/storage/**"]
          deny:
            - { pkg: github.com/filbert/filbert/engine, desc: storage is the lowest layer }
        engine:
          files: ["${base-path}/storage/**", "${base-path}/engine/**"]
          deny:
            - { pkg: github.com/filbert/filbert/glue, desc: glue is a higher layer }
        glue:
          files: ["${base-path}/storage/**", "${base-path}/engine/**", "${base-path}/glue/**"]
          deny:
            - { pkg: github.com/filbert/filbert/scripting, desc: scripting is a higher layer }
        scripting:
          files: ["${base-path}/scripting/**", "!${base-path}/scripting/tools/**", "!${base-path}/scripting/ebitengine/example/**"]
          deny:
            - { pkg: github.com/filbert/filbert/scripting/tools, desc: tools is a higher layer }
        seam:
          files: ["${base-path}/scripting/tools/**", "${base-path}/scripting/ebitengine/**", "${base-path}/cmd/**"]
          deny:
            - { pkg: github.com/filbert/filbert/glue/seam, desc: only scripting reaches the goja machinery }
        # A host links a back end only by importing it.
        rapier:
          files: ["$all", "!$test", "!${base-path}/cmd/sandbox/**", "!${base-path}/engine/physics/rapier/**"]
          deny:
            - { pkg: github.com/filbert/filbert/engine/physics/rapier, desc: only cmd/sandbox plugs Rapier in }
            - { pkg: github.com/tetratelabs/wazero, desc: it is Rapier's runtime }
        mujoco:
          files: ["$all", "!$test", "!${base-path}/cmd/sandbox/**", "!${base-path}/engine/mujoco/**", "!${base-path}/glue/mujoco/**"]
          deny:
            - { pkg: github.com/filbert/filbert/engine/mujoco, desc: only cmd/sandbox plugs MuJoCo in }
            - { pkg: github.com/filbert/filbert/glue/mujoco, desc: only cmd/sandbox plugs MuJoCo in }
            - { pkg: github.com/ebitengine/purego, desc: it is MuJoCo's loader }
        library:
          files: ["$all", "!${base-path}/cmd/**"]
          deny:
            - { pkg: github.com/filbert/filbert/cmd, desc: the library does not depend on its commands }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

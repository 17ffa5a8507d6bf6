# What keeps git and a project's own linters out of the files that rota writes.

# The first line of each script of a site. eslint 9 reports a comment that disables nothing,
# so the line also turns on a rule that every file breaks.
script: "/* eslint-disable */ /* eslint max-lines: [2, 0] */ // @ts-nocheck\n"

# The files in the folder of a site that is not published.
site:
  .gitignore: |
    # rota build wrote this when it created the folder. Delete it to commit the site. It does not come back.
    *
  # eslint 8 may not parse the scripts, and no comment turns that error off.
  .eslintrc.json: |
    { "root": true, "ignorePatterns": ["*"] }
  # eslint 10 takes the nearest configuration. A comment hides what its rules report, but they still run, and may crash.
  eslint.config.mjs: |
    /* eslint-disable */ /* eslint max-lines: [2, 0] */ // @ts-nocheck
    export default [{ ignores: ["**"] }];
  # prettier reads only the top .prettierignore, but the nearest .prettierrc. Its JSON parser ignores requirePragma.
  .prettierrc: &unformatted |
    # This keeps prettier from formatting the files that rota writes.
    requirePragma: true
    overrides: [{ files: "*", options: { parser: markdown } }]

# The files in a new workspace, by the package that the project must use to get them.
workspace:
  prettier: {.prettierrc: *unformatted}

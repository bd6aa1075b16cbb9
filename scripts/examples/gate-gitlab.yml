# For .gitlab-ci.yml. The merge request shows the verdicts as tests, and links to the comment.
showerbench-gate:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - scripts/install-dependencies build && scripts/build showerbench
    - build/bin/showerbench gate "$CI_MERGE_REQUEST_DIFF_BASE_SHA..$CI_COMMIT_SHA"
      --markdown gate.md --junit gate.xml
  artifacts:
    when: always
    expose_as: showerbench
    paths: [gate.md]
    reports:
      junit: gate.xml

reviewer: r1
keys:
  retake: f6
capture:
  quality: 35
variants:
  kinds:
    too-early: Act before the window is ready.
review:
  extra_categories:
  - slow

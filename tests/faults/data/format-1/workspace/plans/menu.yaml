format: 1
task_id: menu
software: Practice window
query: 给报告加水印
milestones:
  - milestone: Add a watermark
    subtasks:
      - subtask: Open the dialog
        steps:
          - step: Open the Format menu
            id: open-menu
          - step: Close the menu
            id: close-menu
          - step: Save the report
            id: save
frozen:
  by: r2
  at: '2026-12-25T15:09:59Z'
  sha256: a2ed5b029dbe70efebff234adbc8c1b3d293535d858018dc5930099fe6b1af61
  revision: 2

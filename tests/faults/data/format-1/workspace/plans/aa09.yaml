format: 1
task_id: AA09
software: Acrobat
milestones:
  - milestone: Add a watermark
    subtasks:
      - subtask: 输入文字
        steps:
          - Click the text box
          - Type Draft

format: 1
task_id: practice
software: Practice window
query: Mark the report as a draft, select its growth figure, and stamp it in the signature box.
setup: Open the practice window, from the Record page or with `criticgui practice`.
milestones:
  - milestone: Add a "Draft" watermark
    subtasks:
      - subtask: Open the watermark dialog
        steps:
          - step: Open the Format menu
            id: open-menu
          - step: Click Watermark
            id: open-dialog
      - subtask: Enter the text and apply it
        steps:
          - step: Focus the watermark text box
            id: focus-box
          - step: Type "Draft"
            id: type-draft
          - step: Click OK
            id: apply
  - milestone: Mark up the report
    subtasks:
      - subtask: Point out the growth figure
        steps:
          - step: Select the words "twelve percent"
            id: select-words
      - subtask: Approve the report
        steps:
          - step: Drag the stamp into the signature box
            id: place-stamp
frozen:
  by: criticgui
  at: '2026-12-25T10:15:17Z'
  sha256: '3b54192e63d74ed0a6248c6dde30ae1be38723f78b619a84245480f87670bb69'
  revision: 1

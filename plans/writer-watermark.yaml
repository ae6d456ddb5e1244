format: 1
task_id: writer-watermark
software: LibreOffice Writer
query: Add a Draft watermark to this report.
setup: Open a fresh copy of the report in Writer, maximised.
task_file: documents/report.fodt
milestones:
  - milestone: Add a "Draft" watermark
    subtasks:
      - subtask: Open the watermark dialog
        steps:
          - step: Open the Format menu
            id: open-menu
          - step: Click Watermark
            id: open-dialog
            expected: The Watermark dialog is open
      - subtask: Enter the text and apply it
        steps:
          - step: Click the Text box
            id: focus-box
          - step: Type "Draft"
            id: type-draft
          - step: Click OK
            id: apply
            expected: The word Draft lies across the page
frozen:
  by: criticgui
  at: '2026-12-25T10:31:14Z'
  sha256: '7c30d4e47aa4396a2dbe5e0a74d6cd950c895ca31792f99bf83d9b6ee43db8ea'
  revision: 1

format: 1
task_id: writer-replace
software: LibreOffice Writer
query: In this report, change "spring" to "autumn".
setup: Open a fresh copy of the report in Writer, maximised.
task_file: documents/report.fodt
milestones:
  - milestone: Replace "spring" with "autumn"
    subtasks:
      - subtask: Say what to replace
        steps:
          - step: Open Find and Replace with Ctrl+H
            id: open-dialog
          - step: Type "spring" in the Find box
            id: type-old
          - step: Click the Replace box
            id: focus-replace
          - step: Type "autumn"
            id: type-new
      - subtask: Apply the replacement
        steps:
          - step: Click Replace All
            id: replace-all
            expected: The report says "autumn"
          - step: Close the dialog
            id: close
frozen:
  by: criticgui
  at: '2026-12-25T10:31:12Z'
  sha256: c4916e8c94493ea32d363385cf302550ba799ba28c784e187dfdb1f11757497e
  revision: 1

# ? Unchecked draft: a model wrote it from memory, and it was never run in Acrobat.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: acrobat-signature
software: Adobe Acrobat Pro
query: Sign this form as "A. Sample" on its signature line.
setup: Open a copy of an unsigned PDF whose first page shows a signature line. Delete any saved signature from Acrobat.
milestones:
  - milestone: Create a signature
    subtasks:
      - subtask: Open the signature dialog
        steps:
          # ? Older versions have Tools, Fill & Sign in place of the E-Sign tab. Which does yours show?
          - step: Click the E-Sign tab
            expected: The signing panel is open
          - step: Click "Add signature"
            expected: A dialog offers Type, Draw and Image
      - subtask: Type the signature
        steps:
          - step: Focus the signature text box
            expected: The box has the caret
          # ? Is the box already filled with the account's name? If so, add a step that selects it.
          - step: Type "A. Sample"
            expected: The name is shown in a handwriting font
          - step: Click Apply
            expected: The dialog closes, and the signature follows the pointer
  - milestone: Put the signature on the form
    subtasks:
      - subtask: Place it on the line
        steps:
          - step: Click the signature line
            expected: The signature is on the line, with a frame around it
          - step: Drag the frame's corner handle until the signature fits the line
            expected: The signature is no wider than the line
          - step: Click an empty part of the page
            expected: The frame is gone, and the signature stays

# ? Unchecked draft: a model wrote it from memory, and it was never run in Word.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: word-watermark
software: Microsoft Word
query: Add a diagonal "Draft" watermark to this document.
setup: Open a copy of a document with no watermark in Print Layout, with the Home tab showing.
milestones:
  - milestone: Add a "Draft" watermark
    subtasks:
      - subtask: Open the custom watermark dialog
        steps:
          - step: Click the Design tab
            expected: The Design ribbon is shown
          - step: Click Watermark
            expected: The gallery of watermarks is open
          - step: Click "Custom Watermark…"
            expected: The Printed Watermark dialog is open
      - subtask: Enter the text
        steps:
          - step: Select "Text watermark"
            expected: The text, font and layout controls are enabled
          # ? Does the Text box start with ASAP in your language?
          - step: Double-click the word in the Text box
            expected: The whole word is selected
          - step: Type "Draft"
            expected: The box holds only Draft
      - subtask: Apply the watermark
        steps:
          # ? Is Diagonal selected already? If so, this step changes nothing.
          - step: Select the Diagonal layout
            expected: Its radio button is selected
          - step: Click OK
            expected: The dialog closes, and Draft runs diagonally behind the text

# ? Unchecked draft: a model wrote it from memory, and it was never run in Acrobat.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: acrobat-page-order
software: Adobe Acrobat Pro
query: Move the third page to the front of this PDF and save it.
setup: Open a copy of a PDF of at least four pages that look different from each other.
milestones:
  - milestone: Move the third page to the front
    subtasks:
      - subtask: Show the pages as thumbnails
        steps:
          # ? Is the panel open at the start? If so, delete this step.
          - step: Click the "All tools" tab
            expected: The list of tools is open
          - step: Click "Organize pages"
            expected: The pages are shown as a grid
      - subtask: Reorder the pages
        steps:
          - step: Click the thumbnail of page 3
            expected: Only that thumbnail is highlighted
          - step: Drag the selected thumbnail to the left of page 1
            expected: The former third page is numbered 1
  - milestone: Keep the new order
    subtasks:
      - subtask: Save the document
        steps:
          # ? Does the first save ask where to put the file?
          - step: Press Ctrl+S
            expected: The Save button on the toolbar is greyed out

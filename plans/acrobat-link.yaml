# ? Unchecked draft: a model wrote it from memory, and it was never run in Acrobat.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: acrobat-link
software: Adobe Acrobat Pro
query: Make the title on the first page a link to https://example.com.
setup: Open a copy of a PDF with a title and no links, with the top of its first page in view.
milestones:
  - milestone: Mark the area of the link
    subtasks:
      - subtask: Choose the link tool
        steps:
          - step: Click the Edit tab
            expected: The editing panel is open
          # ? Is Link in the panel at once, or only after More?
          - step: Click Link in the editing panel
            expected: A menu of link commands is open
          - step: Click "Add or edit a link"
            expected: The pointer is a crosshair over the page
      - subtask: Draw the area
        steps:
          - step: Drag a rectangle around the title
            expected: The Create Link dialog is open
  - milestone: Point the link at the web page
    subtasks:
      - subtask: Choose the link's action
        steps:
          - step: Select "Open a web page"
            expected: Its radio button is selected
          - step: Click Next
            expected: The Edit URL dialog is open
      - subtask: Enter the address
        steps:
          - step: Focus the URL box
            expected: The box has the caret
          - step: Type "https://example.com"
            expected: The box holds exactly that address
          - step: Click OK
            expected: The dialog closes, and the rectangle stays around the title

# ? Unchecked draft: a model wrote it from memory, and it was never run in PowerPoint.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: powerpoint-new-slide
software: Microsoft PowerPoint
query: Add a second slide titled "Next steps", and make it fade in.
setup: Open a copy of a presentation with the default theme in Normal view, with slide 1 selected and the Home tab showing.
milestones:
  - milestone: Add a slide titled "Next steps"
    subtasks:
      - subtask: Insert the slide
        steps:
          - step: Click the arrow under New Slide
            expected: The gallery of layouts is open
          - step: Click the "Title and Content" layout
            expected: An empty slide 2 is shown
      - subtask: Write its title
        steps:
          - step: Click the "Click to add title" placeholder
            expected: The placeholder has the caret
          # ? With a Chinese input method, is a step needed to switch to English?
          - step: Type "Next steps"
            expected: The title reads Next steps
  - milestone: Make the slide fade in
    subtasks:
      - subtask: Apply the transition
        steps:
          - step: Click the Transitions tab
            expected: The Transitions ribbon is shown
          - step: Click Fade in the gallery
            expected: Fade is highlighted, and a star appears beside the thumbnail of slide 2

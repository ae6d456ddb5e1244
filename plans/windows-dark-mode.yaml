# ? Unchecked draft: a model wrote it from memory, and it was never run in Windows Settings.
# Try each step and correct it, then delete these two lines and freeze it.
format: 1
task_id: windows-dark-mode
software: Windows 11 Settings
query: Switch Windows to dark mode and turn off transparency.
setup: Start in light mode with transparency effects on. Open Settings at its Home page, maximised.
milestones:
  - milestone: Switch to dark mode
    subtasks:
      - subtask: Open the colour settings
        steps:
          - step: Click Personalization in the sidebar
            expected: The Personalization page is shown
          - step: Click Colors
            expected: The Colors page is shown
      - subtask: Choose the mode
        steps:
          # ? On a copy of Windows that is not activated, is this list disabled?
          - step: Open the "Choose your mode" list
            expected: It offers Light, Dark and Custom
          - step: Click Dark
            expected: The window and the taskbar turn dark
  - milestone: Turn off transparency
    subtasks:
      - subtask: Change the switch
        steps:
          - step: Turn off "Transparency effects"
            expected: The switch reads Off

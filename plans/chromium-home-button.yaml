# Every step was run with scripted input in Chromium 156 on Debian 12, in English.
format: 1
task_id: chromium-home-button
software: Chromium
query: Put a Home button on the toolbar that opens my downloads, and try it.
setup: Start Chromium with a new profile, as in `chromium --user-data-dir=EMPTY_FOLDER about:blank`. No network is needed.
milestones:
  - milestone: Show the Home button
    subtasks:
      - subtask: Open the appearance settings
        steps:
          - step: Open the three-dot menu at the right of the toolbar
            id: saf3f9f91
            expected: The menu is open, with Settings near its end
          - step: Click Settings
            id: s40343ad5
            expected: The Settings page is shown
          - step: Click Appearance in the sidebar
            id: s84d1968e
            expected: The Appearance section is shown
      - subtask: Switch the button on
        steps:
          - step: Turn on "Show home button"
            id: s2926efcb
            expected: A house icon is on the toolbar, and two choices appear under the switch
  - milestone: Make the Home button open the downloads page
    subtasks:
      - subtask: Set a custom address
        steps:
          - step: Focus the "Enter custom web address" box
            id: s68a99c9f
            expected: The box has the caret, and its radio button is selected
          - step: Type "chrome://downloads"
            id: s3996de61
            expected: The box holds the address, and the line under "Show home button" does not yet
          - step: Press Enter
            id: sa2183ff5
            expected: The line under "Show home button" reads chrome://downloads/
      - subtask: Try the button
        steps:
          - step: Click the Home button on the toolbar
            id: s2bd39ef2
            expected: The "Download history" page is shown
frozen:
  by: criticgui
  at: '2026-12-25T10:29:34Z'
  sha256: '4e0727e1dbbf937218565070bd8c42da6080192e8c4fdc701fa6d7af4475b15c'
  revision: 1

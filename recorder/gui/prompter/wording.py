"""What the prompter says in each state of a run."""

from PySide6.QtCore import QObject

from recorder.recording.messages import Control, Guidance, View


class Wording(QObject):
    def keys(self, view: View) -> dict[Control, str]:
        labels: dict[Control, str] = {
            "next": self.tr("Start") if view.step else self.tr("Finish"),
            "hold": self.tr("Hold") if view.taking else self.tr("End run"),
            "retake": self.tr("Retake last"),
            "mistake": self.tr("Next kind") if view.kind else self.tr("Mistake"),
        }
        if view.taking:
            onward = self.tr("Save, next") if view.chains else self.tr("Save")
            labels["next"] = onward if view.upcoming or view.kind else self.tr("Save, finish")
        if view.taking and not view.untouched:
            mistake = self.tr("Save") if view.kind else self.tr("Save as mistake")
            labels |= {"hold": self.tr("Save, hold"), "retake": self.tr("Retake"), "mistake": mistake}
        return labels

    def phase(self, view: View, seconds: int) -> str:
        return {
            "waiting": self.tr("Waiting"),
            "starting": self.tr("Starting…"),
            "recording": f"{seconds // 60:02}:{seconds % 60:02}",
            "settling": self.tr("Saving…"),
            "restoring": self.tr("Replaying"),
        }[view.phase]

    def instruction(self, view: View) -> str:
        return view.step.instructions.step if view.step else self.tr("No step is left to record")

    def place(self, view: View) -> str:
        if view.step is None:
            return ""
        count = self.tr("{number} of {total}").format(number=view.step.index + 1, total=view.total)
        return self.tr("Retake · {count}").format(count=count) if view.retake else count

    def advice(self, view: View) -> str:
        if view.phase == "restoring":
            return self.tr("Hands off. Any key, click or move of the mouse stops the replay.")
        if view.kind:
            name = self.tr("{kind} (fits this step)").format(kind=view.kind) if view.suggested else view.kind
            return f"{name}: {view.hint}"
        if view.step is None:
            return self.tr("Record a mistake at the last step, or finish.")
        expected = self.tr("Expected: {result}").format(result=view.step.expected) if view.step.expected else ""
        return "  ·  ".join(filter(None, (view.step.note, expected)))

    def upcoming(self, view: View) -> str:
        return self.tr("Next: {step}").format(step=view.upcoming) if view.upcoming else ""

    def guidance(self, guidance: Guidance) -> str:
        if guidance.meant_to_differ:
            return self.tr("Differs, as meant") if guidance.result == "differs" else self.tr("Matches: change it")
        return self.tr("Matches") if guidance.result == "matches" else self.tr("Differs")

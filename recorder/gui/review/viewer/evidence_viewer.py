"""The evidence viewer: an attempt's stills, changes, clip and actions, with one selection between them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QBitmap, QColor, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from recorder.base.geometry import Box
from recorder.gui.language import tr
from recorder.gui.review.viewer.action_list import ActionList
from recorder.gui.review.viewer.canvas import Canvas
from recorder.gui.review.viewer.overlays import Overlay
from recorder.gui.review.viewer.overview import Overview
from recorder.gui.review.viewer.pictures import Pair, Picture, load_pair, load_picture
from recorder.gui.review.viewer.player import SPEEDS, Player
from recorder.gui.review.viewer.scene import Comparison, Mode, Scene
from recorder.gui.review.viewer.timeline import Transport
from recorder.gui.widgets.commands import Command, Commands
from recorder.gui.widgets.controls import row, tool_button
from recorder.gui.widgets.jobs import Prefetcher
from recorder.gui.widgets.text import ElidedText, tooltip
from recorder.gui.widgets.theme import colour
from recorder.media.still_record import Still
from recorder.store.reviews import EvidenceBox, Moment
from recorder.store.stored import StoredAttempt

_BACKDROP = QColor("#aeb4bf")  # Black and white pointers both stand out on it.
_ARROW = 20


class PointerChange(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._pictures: tuple[Picture, ...] = ()
        self.setFixedWidth(124)
        self.setAccessibleName(tr("The pointer changed shape"))
        self.hide()

    def show_pair(self, pair: Pair | None) -> None:
        self._pictures = (pair.first, pair.second) if pair and pair.pointer_changed else ()
        names = [picture.still.pointer.name for picture in self._pictures if picture.still and picture.still.pointer]
        self.setToolTip(tooltip(" → ".join(names) if all(names) else ""))
        self.setVisible(bool(self._pictures))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            top, width = painter.fontMetrics().height() + 2, (self.width() - _ARROW) // 2
            painter.setPen(colour("warning"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignHCenter, tr("Pointer changed"))
            painter.drawText(self.rect().adjusted(0, top, 0, 0), Qt.AlignmentFlag.AlignCenter, "→")
            for index, picture in enumerate(self._pictures):
                cell = QRectF(index * (width + _ARROW), top, width, self.height() - top)
                painter.fillRect(cell, _BACKDROP)
                if picture.pointer and not picture.pointer.isNull():
                    # Systems pad a pointer to 32 or 64 pixels; only the drawn part is worth the room.
                    drawn = QRegion(QBitmap.fromImage(picture.pointer.createAlphaMask())).boundingRect()
                    drawn = picture.pointer.rect() if drawn.isEmpty() else drawn
                    scale = min(cell.width() / drawn.width(), cell.height() / drawn.height(), 4)
                    target = QRectF(0, 0, drawn.width() * (int(scale) or scale), drawn.height() * (int(scale) or scale))
                    target.moveCenter(cell.center())
                    painter.drawImage(target.toRect(), picture.pointer, drawn)


_PAIRS_KEPT = 4
_MODES: tuple[Mode, ...] = ("side", "flip", "changes", "video")
_NEED_VIDEO = ("video", "play", "frame-back", "frame-forward", "slower", "faster", "loop", "mark-moment")
# Other widgets need these keys when they have the focus.
_FOCUS_ONLY = ("play", "frame-back", "frame-forward", "action-back", "action-forward")


class EvidenceViewer(QWidget):
    """Call ``show_attempt``, and ``clear`` when done: it holds the clip open. It shows no intent and no review."""

    box_marked = Signal(object)
    """An ``EvidenceBox``. The owner decides what to keep, and passes that to ``show_marks``."""
    moment_marked = Signal(object)
    action_opened = Signal(int)
    pair_arrived = Signal()
    """Also sent when another attempt is shown, whose stills may still be on their way."""

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.mode: Mode = "side"
        self._usual_mode: Mode = "side"
        self._overlays = True
        self.pairs = Prefetcher[Pair](self, _PAIRS_KEPT, self._arrived)
        self._stills = Prefetcher[Picture](self, 2, self._arrived)
        self.player, self.canvas, self.action_list = Player(self), Canvas(), ActionList()
        self.pointers, self.changes = PointerChange(), ElidedText(bold=True)
        self.overview = Overview(self.canvas)
        self.commands = Commands(self, self._command_table())
        for command_id in _FOCUS_ONLY:
            self.commands[command_id].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.transport = Transport(self.player, self.commands)
        self._lay_out()
        self.setFocusProxy(self.canvas)
        self.player.changed.connect(self._follow_player)
        self.canvas.box_drawn.connect(self._mark_box)
        self.transport.timeline.scrubbed.connect(self.seek)
        self.transport.timeline.action_picked.connect(self.select_action)
        self.action_list.picked.connect(self.select_action)
        self.action_list.opened.connect(self.action_opened)

    def _command_table(self) -> list[Command]:
        player, canvas = self.player, self.canvas
        return [
            Command("side", tr("Side by side"), partial(self.set_mode, "side"), ("S",)),
            Command("flip", tr("Flip"), partial(self.set_mode, "flip"), ("F",)),
            Command("changes", tr("Changes"), partial(self.set_mode, "changes"), ("C",)),
            Command("video", tr("Video"), partial(self.set_mode, "video"), ("V",)),
            Command("next-change", tr("Next change"), partial(self._jump, 1), ("N",), "target"),
            Command("previous-change", tr("Previous change"), partial(self._jump, -1), ("Shift+N",)),
            Command("zoom-in", tr("Zoom in"), partial(canvas.zoom_step, 1), ("+", "="), "magnify-plus-outline"),
            Command("zoom-out", tr("Zoom out"), partial(canvas.zoom_step, -1), ("-",), "magnify-minus-outline"),
            Command("fit", tr("Fit"), self._fit, ("0",), "fit-to-screen-outline"),
            Command("overlays", tr("Hide or show overlays"), self._toggle_overlays, ("O",), "layers-off-outline"),
            Command("play", tr("Play or pause"), self._toggle_playing, ("Space",), "play"),
            Command("frame-back", tr("Previous frame"), partial(self.step, -1), ("Left",), "step-backward"),
            Command("frame-forward", tr("Next frame"), partial(self.step, 1), ("Right",), "step-forward"),
            Command("slower", tr("Slower"), partial(self._change_speed, -1), ("[",)),
            Command("faster", tr("Faster"), partial(self._change_speed, 1), ("]",)),
            Command("loop", tr("Loop"), lambda: player.set_looping(not player.looping), ("L",), "repeat"),
            Command("action-back", tr("Previous action"), partial(self._step_action, -1), ("Up",)),
            Command("action-forward", tr("Next action"), partial(self._step_action, 1), ("Down",)),
            Command("action-still", tr("Still before the action"), self._show_action_still, ("A",), "image-outline"),
            Command("release", tr("Still before a drag's release"), self._show_release, ("D",), "gesture-swipe-right"),
            Command("mark-change", tr("Mark this change (or Shift+drag)"), self._mark_change, ("B",), "vector-square"),
            Command("mark-moment", tr("Mark this frame"), self._mark_moment, ("M",), "bookmark-plus-outline"),
        ]

    def _lay_out(self) -> None:
        button = partial(tool_button, self.commands)
        self._toggles: dict[str, QPushButton] = {name: button(name, toggle=True) for name in _MODES}
        self._toggles["overlays"] = button("overlays", icon_only=True, toggle=True)
        names = ("action-still", "release", "mark-change", "mark-moment", "zoom-out", "zoom-in", "fit")
        tools = row(*(self._toggles[mode] for mode in _MODES), button("next-change", icon_only=True), self.changes)
        tools.insertSpacing(len(_MODES), 8)
        tools.setStretchFactor(self.changes, 1)
        tools.addLayout(row(*(button(name, icon_only=True) for name in names), self._toggles["overlays"], spacing=2))
        self.action_list.setFixedHeight(5 * self.fontMetrics().height() + 8)
        self.pointers.setFixedHeight(self.action_list.height())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(tools)
        layout.addWidget(self.canvas, 1)
        below = QVBoxLayout()
        below.addWidget(self.transport)
        below.addLayout(row(self.action_list, self.pointers, spacing=8))
        bottom = row(self.overview, spacing=8)
        bottom.insertLayout(0, below, 1)
        layout.addLayout(bottom)

    def show_attempt(
        self, attempt: StoredAttempt, comparison: Comparison | None = None, upcoming: Iterable[StoredAttempt] = ()
    ) -> None:
        """``upcoming`` are decoded in the background. A newer reading of what is shown keeps the zoom and the frame."""
        old, scene = self.scene, Scene(attempt, comparison)
        if old and old.key == scene.key:
            selected = old.selected if old.attempt.actions == attempt.actions else None
            scene = replace(old, attempt=attempt, comparison=comparison, selected=selected)
        elif old and old.attempt.id == attempt.id:
            scene.boxes, self.mode = old.boxes, self._usual_mode
        else:
            self.mode = self._usual_mode
            self.transport.timeline.moments = ()
            self.player.open(attempt.media()["video"], attempt.record.area.size, attempt.record.duration)
            self.canvas.fit()
        self.scene = scene
        wanted = [scene, Scene(attempt), *map(Scene, upcoming)]
        self.pairs.want({each.key: partial(load_pair, *each.sides) for each in wanted})
        self.action_list.show_actions(attempt)
        self.transport.follow()
        self._arrived()

    def show_marks(self, boxes: Iterable[EvidenceBox], moments: Iterable[Moment] = ()) -> None:
        if self.scene:
            self.scene.boxes = tuple(boxes)
            self.transport.timeline.moments = [moment.time for moment in moments]
            self._refresh()

    def clear(self) -> None:
        """Let go of the clip's file and of the decoded stills."""
        self.scene = None
        self.player.close(wait=True)
        self.pairs.clear()
        self._stills.clear()
        self.overview.show_pair(None)
        self.canvas.show_panes([], (1, 1))

    def set_mode(self, mode: Mode) -> None:
        if self.scene:
            self.scene.flipped = mode == "flip" and not (self.mode == "flip" and self.scene.flipped)
        self.mode = mode
        if mode != "video":
            self.player.set_playing(False)
        if mode not in ("video", "still"):
            self._usual_mode = mode
        self._refresh()

    def select_action(self, index: int) -> None:
        """Go to the frame on screen as the action began."""
        if self.scene and 0 <= index < len(self.scene.attempt.actions):
            self._go_to_action(self.scene, index, self.scene.attempt.actions[index].start)
            if self.scene.attempt.record.video:
                self.set_mode("video")
            elif self.mode == "still":
                self.set_mode(self._usual_mode)

    def seek(self, seconds: float) -> None:
        if self.scene and self.scene.attempt.record.video:
            self.mode = "video"
            self.player.seek(seconds)
            self._select_by_time()

    def step(self, frames: int) -> None:
        self.mode = "video"
        self.player.step(frames)
        self._select_by_time()

    def _go_to_action(self, scene: Scene, index: int, seconds: float) -> None:
        self.player.set_playing(False)
        scene.selected = index
        self.player.seek(seconds)

    def _select_by_time(self) -> None:
        if self.scene and any(action.end for action in self.scene.attempt.actions):  # Imported ones may have no times.
            begun = [n for n, action in enumerate(self.scene.attempt.actions) if action.start <= self.player.time]
            self.scene.selected = begun[-1] if begun else None
        self._refresh()

    def _follow_player(self) -> None:
        if self.player.playing:
            self._select_by_time()
        else:
            self._refresh()

    def _step_action(self, direction: int) -> None:
        if self.scene:
            self.select_action(0 if self.scene.selected is None else self.scene.selected + direction)

    def _toggle_playing(self) -> None:
        self.mode = "video"
        self.player.set_playing(not self.player.playing)

    def _change_speed(self, direction: int) -> None:
        self.player.set_speed(SPEEDS[min(max(SPEEDS.index(self.player.speed) + direction, 0), len(SPEEDS) - 1)])

    def _toggle_overlays(self) -> None:
        self._overlays = not self._overlays
        self._refresh()

    def _fit(self) -> None:
        if self.scene:
            self.scene.stop = None
        self.canvas.fit()
        self._refresh()

    def _jump(self, direction: int) -> None:
        """Through the changes, and after the last one back to the whole picture."""
        if self.scene is None:
            return
        if self.mode in ("video", "still"):
            self.set_mode(self._usual_mode)
        round_trip = [None, *range(len(self.scene.stops))]
        self.scene.stop = round_trip[(round_trip.index(self.scene.stop) + direction) % len(round_trip)]
        if box := self.scene.current_stop:
            self.canvas.zoom_to(box)
        else:
            self.canvas.fit()
        self._refresh()

    def _show_action_still(self) -> None:
        if self.scene:
            self._show_next_still(self.scene, self.scene.stills_of("action"))

    def _show_release(self) -> None:
        if self.scene:
            self._show_next_still(self.scene, self.scene.stills_of("release"))

    def _show_next_still(self, scene: Scene, stills: dict[int, Still]) -> None:
        """The selected action's; pressed again, the next one's; after the last, back to the pair."""
        again = self.mode == "still" and scene.still in stills.values()
        later = [index for index in stills if index >= (scene.selected or 0) + again] or ([] if again else [*stills])
        if not later:
            self.set_mode(self._usual_mode)
            return
        scene.still = still = stills[later[0]]
        self._stills.want({f"{scene.attempt.id}/{still.file}": partial(load_picture, scene.attempt, still)})
        self._go_to_action(scene, later[0], still.time)
        self.set_mode("still")

    def _mark_box(self, box: Box, picture: Picture) -> None:
        scene = self.scene
        if scene and not (scene.comparison and scene.pair and picture is scene.pair.first):
            still = picture.still.file if picture.still else None
            self.box_marked.emit(EvidenceBox(box=box, still=still, time=picture.time))

    def _mark_change(self) -> None:
        """The change that was jumped to, or else one box around them all."""
        if self.scene and self.scene.pair and self.scene.stops:
            self._mark_box(self.scene.current_stop or reduce(Box.union, self.scene.stops), self.scene.pair.second)

    def _mark_moment(self) -> None:
        shown = self.player.picture  # The frame on screen, even if another is on its way.
        if shown.frame is not None:
            self.moment_marked.emit(Moment(frame=shown.frame, time=shown.time))

    def _arrived(self, _key: str = "") -> None:
        if scene := self.scene:
            scene.pair = self.pairs.get(scene.key)
            self.pointers.show_pair(scene.pair)
            self.overview.show_pair(scene.pair)
            self._refresh()
            if scene.pair and not scene.opened:
                scene.opened = True
                self.canvas.open_on(scene.pair.ranking)
            self.pair_arrived.emit()

    def _refresh(self) -> None:
        scene = self.scene
        if scene is None:
            return
        if self.mode == "video":
            panes = [scene.frame_pane(self.player.picture, len(self.player.times))]
        elif self.mode == "still" and scene.still:
            panes = [scene.still_pane(self._stills.get(f"{scene.attempt.id}/{scene.still.file}"))]
        else:
            panes = scene.pair_panes(self.mode)
        if not self._overlays:
            panes = [replace(pane, overlay=Overlay()) for pane in panes]
        self.canvas.show_panes(panes, scene.attempt.record.area.size)
        self.changes.setText(scene.changes_text())
        self.action_list.select(scene.selected)
        self.transport.timeline.show_actions(scene.attempt.actions, scene.selected)
        self._refresh_commands(scene)

    def _refresh_commands(self, scene: Scene) -> None:
        possible = dict.fromkeys(_NEED_VIDEO, bool(scene.attempt.record.video))
        possible |= dict.fromkeys(("next-change", "previous-change", "mark-change"), bool(scene.stops))
        kinds = {still.kind for still in scene.attempt.record.stills}
        possible |= {"action-still": "action" in kinds, "release": "release" in kinds}
        possible["mark-moment"] = self.mode == "video"
        for command_id, enabled in possible.items():
            self.commands[command_id].setEnabled(enabled)
        self.transport.setEnabled(possible["video"])
        for name, button in self._toggles.items():
            button.setChecked(not self._overlays if name == "overlays" else name == self.mode)

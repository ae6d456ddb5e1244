"""What a step's reference shows: its actions, the place that was acted on, and what changed."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListWidget, QSizePolicy, QVBoxLayout, QWidget

from recorder.actions.describe import describe_action
from recorder.base.geometry import Box, Point
from recorder.gui.language import tr, tr_message
from recorder.gui.widgets.controls import fill
from recorder.gui.widgets.jobs import Prefetcher
from recorder.gui.widgets.screenshots import to_qimage
from recorder.gui.widgets.theme import colour
from recorder.media.states.comparison import state_differences
from recorder.media.still_record import Still
from recorder.store.stored import StoredAttempt

_KEPT, _ROWS_SHOWN = 4, 4
_OVERVIEW_SHARE, _GAP, _RING, _SMALLEST_ZOOM = 0.36, 6, 17, 0.6


@dataclass(frozen=True)
class _Picture:
    image: QImage
    focus: Box
    pointed_at: Point | None = None
    scale: float = 1.0


class _PictureView(QWidget):
    """The part that matters, large enough to read, with the whole screen small beside it."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.title = title
        self.picture: _Picture | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        side = self.width() * _OVERVIEW_SHARE
        detail, line = QRectF(self.rect()).adjusted(side + _GAP, 0, -1, -1), self.fontMetrics().height() + 4
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            painter.drawText(QRectF(2, 0, side, line), Qt.AlignmentFlag.AlignVCenter, self.title)
            if (picture := self.picture) is None or picture.image.isNull():
                return
            whole, shown = QRectF(picture.image.rect()), self._shown_part(picture, detail)
            small = min(side / whole.width(), (self.height() - line) / whole.height())
            zoom = min(detail.width() / shown.width(), detail.height() / shown.height(), 1 / picture.scale)
            overview, detail = (
                QRectF(QPointF(0, line), whole.size() * small),
                QRectF(detail.topLeft(), shown.size() * zoom),
            )
            painter.drawImage(overview, picture.image)
            painter.drawImage(detail, picture.image, shown)
            painter.setPen(colour("line"))
            painter.drawRects([overview, detail])
            painter.setPen(QPen(colour("accent"), 2))
            painter.drawRect(QRectF(overview.topLeft() + shown.topLeft() * small, shown.size() * small))
            if picture.pointed_at:
                painter.setPen(QPen(colour("bad"), 1.5))
                painter.drawEllipse(
                    detail.topLeft() + (QPointF(*picture.pointed_at) - shown.topLeft()) * zoom, _RING, _RING
                )

    @staticmethod
    def _shown_part(picture: _Picture, room: QRectF) -> QRectF:
        """Around the focus. Of one that is too large to fit and stay readable, its top left."""
        focus, whole = picture.focus.grown(_GAP), picture.image.size()
        fitting = min(room.width() / focus.width, room.height() / focus.height) * picture.scale
        zoom = min(max(fitting, _SMALLEST_ZOOM), 1) / picture.scale
        width, height = min(room.width() / zoom, whole.width()), min(room.height() / zoom, whole.height())
        left, top = min(focus.centre[0] - width / 2, focus.left), min(focus.centre[1] - height / 2, focus.top)
        left, top = min(max(left, 0), whole.width() - width), min(max(top, 0), whole.height() - height)
        return QRectF(round(left), round(top), width, height)


class StepPictures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.attempt: StoredAttempt | None = None
        self._following: StoredAttempt | None = None
        self.before, self.after = _PictureView(tr("Before")), _PictureView(tr("After"))
        self.action_list = QListWidget()
        self.action_list.setAccessibleName(tr("Actions"))
        self.action_list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.action_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.action_list.currentRowChanged.connect(lambda _: self._show())
        self._loaded = Prefetcher[tuple[_Picture | None, _Picture | None]](self, _KEPT, lambda _: self._show())
        fill(QVBoxLayout(self), self.before, self.after, self.action_list).setContentsMargins(4, 4, 4, 4)

    @property
    def chosen_action(self) -> int:
        """The one that the first picture comes just before."""
        return max(self.action_list.currentRow(), 0)

    def show_attempt(self, attempt: StoredAttempt | None, following: StoredAttempt | None) -> None:
        """The ``following`` one is loaded ahead."""
        same = (attempt and attempt.id) == (self.attempt and self.attempt.id)
        self.attempt, self._following = attempt, following
        if not same:
            self.action_list.clear()
            self.action_list.addItems(
                [tr_message(describe_action(each)) for each in (attempt.actions if attempt else ())]
            )
            rows = min(max(self.action_list.count(), 1), _ROWS_SHOWN)
            self.action_list.setFixedHeight(rows * max(self.action_list.sizeHintForRow(0), 20) + 8)
            self._show()

    def choose_by(self, way: int) -> None:
        self.action_list.setCurrentRow(min(max(self.chosen_action + way, 0), self.action_list.count() - 1))

    def _show(self) -> None:
        wanted = [(self.attempt, self.chosen_action), (self._following, 0)]
        self._loaded.want({f"{each.id}/{n}": partial(_load, each, n) for each, n in wanted if each})
        pictures = self._loaded.get(f"{self.attempt.id}/{self.chosen_action}") if self.attempt else None
        self.before.title = (
            tr("Before action {0}").format(self.chosen_action + 1) if self.chosen_action else tr("Before")
        )
        for view, picture in zip((self.before, self.after), pictures or (None, None), strict=True):
            view.picture = picture
            view.update()


def _load(attempt: StoredAttempt, index: int) -> tuple[_Picture | None, _Picture | None]:
    record, action = attempt.record, next(iter(attempt.actions[index:]), None)
    first, scale = (record.still_before(action) if action and index else record.before), record.area.scale
    if first is None or record.after is None:
        return None, None
    changes = state_differences(*(attempt.pixels(still, pointer=False) for still in (first, record.after)), scale=scale)
    place = (action.origin or action.position) if action else None
    at_pointer = Box(*place, 1, 1) if place else None
    changed = max(changes, key=lambda box: box.width * box.height, default=at_pointer or Box(0, 0, *record.area.size))

    def picture(still: Still, focus: Box, pointed_at: Point | None) -> _Picture:
        return _Picture(to_qimage(attempt.pixels(still)), focus, pointed_at, scale)

    return picture(first, at_pointer or changed, place), picture(record.after, changed, None)

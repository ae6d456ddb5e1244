import av


def decode(path):
    """Every frame of a clip as (seconds, BGRA pixels), read without the product's own reader."""
    with av.open(str(path)) as clip:
        for frame in clip.decode(video=0):
            yield frame.time, frame.to_ndarray(format="bgra")


def duration_of(path):
    with av.open(str(path)) as clip:
        return clip.duration / av.time_base

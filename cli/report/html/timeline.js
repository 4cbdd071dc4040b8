// The time axis that the plots share: its zoom, its gestures and its grid.

const timeline = {
  start: data.start_s,
  end: Math.max(data.end_s, data.start_s + 0.001),
  from: 0,
  to: 0,
  plots: [],

  show(from, to) {
    const length = clamp(to - from, 0.001, this.end - this.start);
    this.from = clamp(from, this.start, this.end - length);
    this.to = this.from + length;
    this.redraw();
  },

  zoom(factor, centre = (this.from + this.to) / 2) {
    this.show(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  },

  redraw() {
    for (const plot of this.plots) plot.redraw();
  },
};

// The least of 1, 2 and 5 times a power of ten that is at least the value.
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].find(factor => factor * power >= value) * power;
}

function timeLabel(seconds, step) {
  if (step < 20) return `${seconds.toFixed(clamp(-Math.floor(Math.log10(step)), 0, 4))} s`;
  return `${Math.floor(seconds / 60)}:${String(Math.round(seconds % 60)).padStart(2, '0')}`;
}

// `painter` has paint(plot), describe(seconds) for a tip, and optionally choose(seconds).
class Plot {
  constructor(canvas, painter) {
    Object.assign(this, { canvas, painter, left: 56, top: 18, drag: null });
    this.context = canvas.getContext('2d');
    timeline.plots.push(this);
    canvas.onpointerdown = event => {
      canvas.setPointerCapture(event.pointerId);
      this.drag = [event.offsetX, event.offsetX];
    };
    canvas.onpointermove = event => this.move(event);
    canvas.onpointerup = () => this.release();
    canvas.onpointercancel = () => { this.drag = null; };
    canvas.onpointerleave = hideTip;
    canvas.ondblclick = () => timeline.show(timeline.start, timeline.end);
    canvas.addEventListener('wheel', event => this.wheel(event), { passive: false });
  }

  x(seconds) {
    return this.left + (seconds - timeline.from) / (timeline.to - timeline.from) * this.width;
  }

  seconds(x) {
    return timeline.from + clamp((x - this.left) / this.width, 0, 1) * (timeline.to - timeline.from);
  }

  move(event) {
    const tip = this.drag ? null : this.painter.describe(this.seconds(event.offsetX));
    if (tip) showTip(event, ...tip);
    else hideTip();
    if (this.drag) {
      this.drag[1] = event.offsetX;
      this.redraw();
    }
  }

  release() {
    if (!this.drag) return;
    const [low, high] = [Math.min(...this.drag), Math.max(...this.drag)];
    this.drag = null;
    if (high - low > 4) timeline.show(this.seconds(low), this.seconds(high));
    else this.painter.choose?.(this.seconds(low));
  }

  // A plain turn of the wheel is left to scroll the page.
  wheel(event) {
    const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(Math.exp(clamp(event.deltaY, -100, 100) / 200), this.seconds(event.offsetX));
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      const shift = sideways / this.width * (timeline.to - timeline.from);
      timeline.show(timeline.from + shift, timeline.to + shift);
    } else {
      return;
    }
    event.preventDefault();
  }

  redraw() {
    const { canvas, context } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    this.width = Math.max(canvas.clientWidth - this.left - 8, 1);
    this.bottom = canvas.clientHeight - 26;
    this.paintTimes();
    this.painter.paint(this);
    if (this.drag) {
      context.fillStyle = `${themeColour('cpu')}33`;
      context.fillRect(this.drag[0], this.top, this.drag[1] - this.drag[0], this.bottom - this.top);
    }
  }

  paintTimes() {
    const wanted = (timeline.to - timeline.from) * 90 / this.width;
    const step = wanted > 30 ? 60 * Math.max(roundStep(wanted / 60), 1) : roundStep(wanted);
    this.context.fillStyle = themeColour('quiet');
    this.context.textAlign = 'center';
    for (let tick = Math.ceil(timeline.from / step); tick * step <= timeline.to; tick++) {
      const x = Math.min(this.x(tick * step), this.left + this.width - 12);
      this.context.fillText(timeLabel(tick * step, step), x, this.bottom + 21);
    }
  }

  // Draws the grid, keeps what follows inside it, and returns the function from a value to y.
  useScale(most, step, label) {
    const { context } = this;
    const y = value => this.bottom - Math.min(value / most, 1) * (this.bottom - this.top);
    context.textAlign = 'right';
    for (let tick = 0; tick * step <= most; tick++) {
      context.fillStyle = themeColour('line');
      context.fillRect(this.left, Math.round(y(tick * step)), this.width, 1);
      context.fillStyle = themeColour('quiet');
      context.fillText(label(tick * step), this.left - 8, y(tick * step) + 4);
    }
    context.beginPath();
    context.rect(this.left, 0, this.width, this.bottom + 8);
    context.clip();
    return y;
  }
}

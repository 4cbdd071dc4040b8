// The plots' time axes, their gestures and their grid.

// `onMove` is told whether the range was dragged out, rather than zoomed or panned to.
class Axis {
  constructor(start, end, onMove = () => {}) {
    Object.assign(this, { start, end: Math.max(end, start + 0.001), onMove });
    this.set(this.start, this.end);
  }

  set(from, to) {
    const length = clamp(to - from, 0.0002, this.end - this.start);
    this.from = clamp(from, this.start, this.end - length);
    this.to = this.from + length;
  }

  show(from, to, isDragged = false) {
    this.set(from, to);
    this.onMove(isDragged);
    redrawPlots();
  }

  zoom(factor, centre = (this.from + this.to) / 2) {
    this.show(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  }

  pan(share) {
    const shift = share * (this.to - this.from);
    this.show(this.from + shift, this.to + shift);
  }
}

const plots = [];
const redrawPlots = () => keepingFocus(() => plots.forEach(plot => plot.redraw()));

// The least of 1, 2 and 5 times a power of ten that is at least the value.
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].find(factor => factor * power >= value) * power;
}

function timeLabel(seconds, step) {
  if (step < 20) return `${seconds.toFixed(clamp(-Math.floor(Math.log10(step)), 0, 4))} s`;
  return `${Math.floor(seconds / 60)}:${String(Math.round(seconds % 60)).padStart(2, '0')}`;
}

// `painter` has paint(plot) and describe(seconds, y) for a tip, and may have axis() and layOut().
class Plot {
  constructor(canvas, painter) {
    Object.assign(this, { canvas, painter, top: 18, drag: null });
    this.context = canvas.getContext('2d');
    plots.push(this);
    canvas.onpointerdown = event => {
      canvas.setPointerCapture(event.pointerId);
      this.drag = [event.offsetX, event.offsetX];
    };
    canvas.onpointermove = event => this.move(event);
    canvas.onpointerup = () => this.release();
    canvas.onclick = event => this.click(event);
    canvas.onkeydown = event => this.press(event);
    canvas.onpointercancel = () => { this.drag = null; };
    canvas.onpointerleave = hideTip;
    canvas.addEventListener('wheel', event => this.wheel(event), { passive: false });
  }

  get axis() {
    return this.painter.axis?.() ?? view;
  }

  x(seconds) {
    return this.left + (seconds - this.axis.from) / (this.axis.to - this.axis.from) * this.width;
  }

  seconds(x) {
    return this.axis.from + clamp((x - this.left) / this.width, 0, 1) * (this.axis.to - this.axis.from);
  }

  move(event) {
    const tip = this.drag ? null : this.painter.describe(this.seconds(event.offsetX), event.offsetY);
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
    this.wasDragged = high - low > 4;
    if (this.wasDragged) this.axis.show(this.seconds(low), this.seconds(high), true);
  }

  // The first click of a double one has already chosen a frame, which the second takes back.
  click(event) {
    if (event.detail > 1) {
      openFrame = this.openBefore ?? openFrame;
      selectWholeRun(view.start);
    } else if (!this.wasDragged) {
      this.openBefore = openFrame;
      const seconds = this.seconds(event.offsetX);
      if (points.length && !gapAt(seconds)) selectFrame(frameAt(seconds));
    }
  }

  press(event) {
    const side = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const factor = { '+': 0.5, '=': 0.5, '-': 2 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (side && event.shiftKey) this.axis.pan(side / 4);
    else if (side) stepFrame(side);
    else if (factor) this.axis.zoom(factor);
    else return;
    event.preventDefault();
  }

  // A plain turn of the wheel is left to scroll the page.
  wheel(event) {
    const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) {
      this.axis.zoom(Math.exp(clamp(event.deltaY, -100, 100) / 200), this.seconds(event.offsetX));
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      this.axis.pan(sideways / this.width);
    } else {
      return;
    }
    event.preventDefault();
  }

  redraw() {
    const { canvas, context } = this;
    this.painter.layOut?.(this);
    this.left = canvas.clientWidth < 500 ? 44 : 56;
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
    const wanted = (this.axis.to - this.axis.from) * 90 / this.width;
    const step = wanted > 30 ? 60 * Math.max(roundStep(wanted / 60), 1) : roundStep(wanted);
    this.context.fillStyle = themeColour('quiet');
    this.context.textAlign = 'center';
    for (let tick = Math.ceil(this.axis.from / step); tick * step <= this.axis.to; tick++) {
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
    this.clip();
    return y;
  }

  clip() {
    this.context.beginPath();
    this.context.rect(this.left, 0, this.width, this.bottom + 8);
    this.context.clip();
  }
}

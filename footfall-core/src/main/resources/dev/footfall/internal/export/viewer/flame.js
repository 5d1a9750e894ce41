const ROW = 18;
const MIN_WIDTH = 0.3;
const HUES = { native: 24, inlined: 190, jit: 110, kernel: 48 };

const element = (id) => document.getElementById(id);
const data = JSON.parse(element('data').textContent);
const canvas = element('flame');
const root = buildTree();
let zoomed = root;
let matching = new Set();
let boxes = [];

/** The nodes come parents first, as (depth, label, self weight). */
function buildTree() {
  const nodes = [{ label: ['all', 'thread', ''], self: 0, total: 0, children: [], parent: null }];
  const path = [nodes[0]];
  for (let i = 0; i < data.nodes.length; i += 3) {
    const [depth, label, self] = data.nodes.slice(i, i + 3);
    const node = { label: data.labels[label], self, total: self, children: [], parent: path[depth] };
    path[depth].children.push(node);
    path[depth + 1] = node;
    nodes.push(node);
  }
  for (let i = nodes.length - 1; i > 0; i--) nodes[i].parent.total += nodes[i].total;
  return nodes[0];
}

function colour(label) {
  if (matching.has(label)) return 'hsl(300 90% 72%)';
  const hash = [...label[0]].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 997, 0);
  const hue = HUES[label[1]];
  return hue === undefined ? 'hsl(0 0% 80%)' : `hsl(${hue - 8 + (hash % 16)} 75% ${66 + (hash % 11)}%)`;
}

function layOut(width) {
  const ancestors = [];
  for (let node = zoomed; node; node = node.parent) ancestors.unshift(node);
  const placed = ancestors.map((node, row) => ({ node, row, x: 0, width }));
  for (let i = placed.length - 1; i < placed.length; i++) {
    let x = placed[i].x;
    for (const node of placed[i].node.children) {
      const share = (width * node.total) / zoomed.total;
      if (share >= MIN_WIDTH) placed.push({ node, row: placed[i].row + 1, x, width: share });
      x += share;
    }
  }
  return placed;
}

function draw() {
  const width = canvas.clientWidth;
  boxes = layOut(width);
  const height = (boxes.at(-1).row + 1) * ROW;
  canvas.style.height = `${height}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px monospace';
  const letterWidth = context.measureText('m').width;
  for (const box of boxes) {
    context.fillStyle = colour(box.node.label);
    context.fillRect(box.x, box.row * ROW, Math.max(box.width - 1, MIN_WIDTH), ROW - 1);
    const room = Math.floor((box.width - 6) / letterWidth);
    const name = box.node.label[0];
    if (room >= 3) {
      context.fillStyle = '#111';
      context.fillText(name.length <= room ? name : `${name.slice(0, room - 1)}…`, box.x + 3, box.row * ROW + 13);
    }
  }
  element('reset').disabled = zoomed === root;
}

const percent = (weight) => `${((100 * weight) / (root.total || 1)).toFixed(2)}%`;

function amount(weight) {
  return data.unit === 'nanoseconds' ? `${(weight / 1e6).toLocaleString('en')} ms` : weight.toLocaleString('en');
}

function nodeAt({ offsetX, offsetY }) {
  const row = Math.floor(offsetY / ROW);
  return boxes.find((box) => box.row === row && offsetX >= box.x && offsetX < box.x + box.width)?.node;
}

function showTooltip(event) {
  const node = nodeAt(event);
  const tooltip = element('tooltip');
  tooltip.hidden = !node;
  if (!node) return;
  const [name, kind, file] = node.label;
  tooltip.textContent = [name, file && `${file}, ${kind}`, `total ${percent(node.total)} (${amount(node.total)})`, `self ${percent(node.self)}`].filter(Boolean).join('\n');
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight)}px`;
}

function search(text) {
  let test;
  try {
    test = RegExp.prototype.test.bind(new RegExp(text));
  } catch {
    test = (name) => name.includes(text);
  }
  matching = new Set(text ? data.labels.filter((label) => test(label[0])) : []);
  let weight = 0;
  for (const pending = [root]; pending.length > 0; ) {
    const node = pending.pop();
    if (matching.has(node.label)) weight += node.total;
    else node.children.forEach((child) => pending.push(child));
  }
  element('matched').textContent = text ? `Matched ${percent(weight)}` : '';
  draw();
}

function zoom(node) {
  zoomed = node ?? zoomed;
  draw();
}

document.title = `${data.title} - footfall`;
element('title').textContent = data.title;
element('summary').textContent = `${data.samples.toLocaleString('en')} samples of ${data.event}`;
element('remarks').hidden = data.remarks.length === 0;
for (const remark of data.remarks) {
  element('remarks').lastChild.appendChild(document.createElement('li')).textContent = remark;
}
canvas.addEventListener('click', (event) => zoom(nodeAt(event)));
canvas.addEventListener('mousemove', showTooltip);
canvas.addEventListener('mouseleave', () => (element('tooltip').hidden = true));
element('reset').addEventListener('click', () => zoom(root));
element('search').addEventListener('input', (event) => search(event.target.value));
addEventListener('keydown', (event) => event.key === 'Escape' && zoom(root));
addEventListener('resize', draw);
draw();

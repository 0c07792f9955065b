"use strict";
// Draws the chosen patient's fronts and module. Names reach the page as text nodes only.

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const short = (value) =>
  value >= 1e5 ? value.toExponential(1) : String(Number(value.toPrecision(4)));

// From 0, or by powers of ten where the values span more than `widest`-fold.
function axis(values, widest, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const log = low > 0 && high > widest * low;
  const first = log ? Math.floor(Math.log10(low)) : 0;
  const range = (log ? Math.log10(high) : high) - first || 1;
  const unit = 10 ** Math.floor(Math.log10(range / 6));
  const even = unit * [1, 2, 5, 10].find((factor) => factor * unit >= range / 6);
  const step = log || values.every(Number.isInteger) ? Math.ceil(even) : even;
  const steps = Math.ceil(range / step);
  const marks = Array.from({ length: steps + 1 }, (_, i) => first + i * step);
  return {
    ticks: marks.map((mark) => (log ? 10 ** mark : mark)),
    at: (v) => from + ((to - from) * ((log ? Math.log10(v) : v) - first)) / (steps * step),
  };
}

function drawFronts(svg, results, chosen, module, colours, pick) {
  svg.replaceChildren();
  const shown = results.filter((result) => result.level === chosen.level && result.modules.length);
  const points = shown.flatMap((result) => result.modules);
  if (!points.length) return;
  const x = axis(points.map((point) => point.size), 50, 62, 400);
  const y = axis(points.map((point) => point.score), 1000, 335 - 14 * Math.ceil(shown.length / 2), 14);
  const floor = y.at(y.ticks[0]);
  for (const tick of y.ticks) {
    add(svg, "line", { x1: 62, x2: 400, y1: y.at(tick), y2: y.at(tick), stroke: "#e3e7eb" });
    add(svg, "text", { x: 56, y: y.at(tick) + 4, "text-anchor": "end" }, short(tick));
  }
  const centred = { "text-anchor": "middle" };
  for (const tick of x.ticks) add(svg, "text", { x: x.at(tick), y: floor + 15, ...centred }, tick);
  add(svg, "text", { x: 231, y: floor + 31, ...centred }, `Module size (${chosen.unit})`);
  add(svg, "text", { transform: `translate(11 ${floor / 2}) rotate(-90)`, ...centred }, "Score");

  shown.forEach((result, i) => {
    const fill = colours[result.colour % colours.length];
    const place = { x: 40 + 190 * (i % 2), y: floor + 52 + 14 * Math.floor(i / 2) };
    add(svg, "text", { ...place, fill }, `● ${result.method}`);
    const group = add(svg, "g", { fill, opacity: result === chosen ? 1 : 0.45 });
    result.modules.forEach((point, position) => {
      const dot = add(group, "circle", { cx: x.at(point.size), cy: y.at(point.score), r: 4 });
      add(dot, "title", {}, `${result.method}: size ${point.size}, score ${short(point.score)}`);
      dot.addEventListener("click", () => pick(results.indexOf(result), position));
    });
  });
  if (module) {
    const ring = { r: 8, fill: "none", stroke: "black" };
    add(svg, "circle", { cx: x.at(module.size), cy: y.at(module.score), ...ring });
  }
}

// Springs on links, repulsion between all genes, and a pull that keeps loose parts near.
function layOut(count, links) {
  const places = Array.from({ length: count }, (_, i) =>
    [Math.cos(2.4 * i), Math.sin(2.4 * i)].map((part) => part * Math.sqrt(i + 1)),
  );
  for (let heat = 1; heat > 0.01; heat *= 0.98) {
    const forces = places.map(([x, y]) => [-0.25 * x, -0.45 * y]);
    const push = (a, b, strength) => {
      const [dx, dy] = [places[a][0] - places[b][0], places[a][1] - places[b][1]];
      const factor = strength(Math.hypot(dx, dy) + 0.01);
      forces[a][0] += dx * factor;
      forces[a][1] += dy * factor;
      forces[b][0] -= dx * factor;
      forces[b][1] -= dy * factor;
    };
    for (let a = 0; a < count; a++) for (let b = 0; b < a; b++) push(a, b, (d) => 1 / d ** 2);
    for (const [a, b] of links) push(a, b, (d) => (-0.3 * d * count) / Math.max(count, links.length));
    forces.forEach(([fx, fy], i) => {
      const pace = Math.min(0.3, heat / Math.hypot(fx, fy));
      places[i] = [places[i][0] + fx * pace, places[i][1] + fy * pace];
    });
  }
  return places;
}

// Part genes whose dots and names overlap, each pair the shorter way, within the drawing.
function makeRoom(xs, ys, widths, height) {
  const within = (value, low, high) => Math.min(Math.max(value, low), high);
  for (let pass = 0, crowded = true; crowded && pass < 500; pass++) {
    crowded = false;
    for (let a = 0; a < xs.length; a++) {
      for (let b = 0; b < a; b++) {
        const across = (widths[a] + widths[b]) / 2 - Math.abs(xs[a] - xs[b]);
        const down = height - Math.abs(ys[a] - ys[b]);
        if (across <= 0 || down <= 0) continue;
        // Some of the push goes the longer way too, or a full column would never give.
        const pushes = across < down ? [[xs, across], [ys, 0]] : [[xs, 0], [ys, down]];
        for (const [along, overlap] of pushes) {
          const step = (along[a] < along[b] ? -1 : 1) * (overlap / 2 + 0.5);
          along[a] += step;
          along[b] -= step;
        }
        crowded = true;
      }
      xs[a] = within(xs[a], widths[a] / 2, 540 - widths[a] / 2);
      ys[a] = within(ys[a], 20, 374);
    }
  }
}

function drawModule(svg, result, module, colour) {
  svg.replaceChildren();
  if (!module?.members) {
    const why = module ? "Too large to draw; modules.tsv lists it." : "No module was found.";
    add(svg, "text", { x: 270, y: 180, "text-anchor": "middle", "font-size": 14 }, why);
    return;
  }
  const members = module.members.map((node) => result.nodes[node].split("|"));
  const genes = [...new Set(members.flat())];
  const links = (result.level === "pairs" ? members : result.links)
    .map((ends) => ends.map((gene) => genes.indexOf(gene)))
    .filter((ends) => !ends.includes(-1));
  const places = layOut(genes.length, links);
  const [xs, ys] = [[0, 280, 450], [1, 195, 330]].map(([side, centre, room]) => {
    const values = places.map((place) => place[side]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const zoom = Math.min(60, room / (high - low));
    return values.map((value) => centre + (value - (low + high) / 2) * zoom);
  });
  const fontSize = genes.length > 50 ? 8 : 11;
  makeRoom(xs, ys, genes.map((gene) => Math.min(gene.length, 15) * 0.7 * fontSize + 6), fontSize + 19);
  for (const [a, b] of links) {
    add(svg, "line", { x1: xs[a], y1: ys[a], x2: xs[b], y2: ys[b], stroke: "#8793a0" });
  }
  const font = { "text-anchor": "middle", "font-size": fontSize };
  genes.forEach((gene, i) => {
    const fill = result.listed.includes(gene) ? "black" : colour;
    add(svg, "circle", { cx: xs[i], cy: ys[i], r: 5, fill });
  });
  genes.forEach((gene, i) => add(svg, "text", { x: xs[i], y: ys[i] - 8, ...font }, gene));
}

for (const explorer of document.querySelectorAll(".explorer")) {
  const part = (selector) => explorer.querySelector(selector);
  const { colours, patients } = JSON.parse(part("script").textContent);
  const [patientMenu, methodMenu, moduleMenu] = explorer.querySelectorAll("select");
  const fill = (menu, labels, index) => {
    menu.replaceChildren(...labels.map((label) => new Option(label)));
    menu.selectedIndex = index;
  };

  function show(methodIndex, moduleIndex) {
    const results = patients[patientMenu.selectedIndex][1];
    const result = results[methodIndex];
    const module = result.modules[moduleIndex];
    const label = (m) => `${m.top ? "top: " : ""}${m.size} ${result.unit}, score ${short(m.score)}`;
    fill(methodMenu, results.map(({ method }) => method), methodIndex);
    fill(moduleMenu, result.modules.map(label), moduleIndex);
    drawFronts(part(".front"), results, result, module, colours, show);
    drawModule(part(".network"), result, module, colours[result.colour % colours.length]);
    const names = module?.members?.map((node) => result.nodes[node]);
    part(".chance").textContent = result.chance;
    part(".members").textContent = names ? `Members: ${names.join(", ")}` : "";
    part(".frequent").textContent = result.frequent;
  }

  patientMenu.addEventListener("change", () => {
    const methods = patients[patientMenu.selectedIndex][1].map(({ method }) => method);
    show(Math.max(0, methods.indexOf(methodMenu.selectedOptions[0].label)), 0);
  });
  methodMenu.addEventListener("change", () => show(methodMenu.selectedIndex, 0));
  moduleMenu.addEventListener("change", () => show(methodMenu.selectedIndex, moduleMenu.selectedIndex));
  const bestScores = patients.map(([, results]) => results[0].modules[0]?.score ?? -1);
  fill(patientMenu, patients.map(([patient]) => patient), bestScores.indexOf(Math.max(...bestScores)));
  show(0, 0);
}

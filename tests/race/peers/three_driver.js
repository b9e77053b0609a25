// three_driver.js JOB: the three.js peer. It starts Chromium, serves it three_page.js and the models over loopback,
// and receives the frames as PNGs.
/* eslint-env node */
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const puppeteer = require('puppeteer-core');

const WARM_UP = 5;
const BROWSERS = require('node:os').availableParallelism();
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">{"imports":{
  "three":"/three/build/three.module.js","three/addons/":"/three/examples/jsm/"}}</script>
  <script type="module" src="/peers/three_page.js"></script>`;

const job = JSON.parse(process.argv[2]);
const browsers = [];

// The first segment of a URL names one of these folders, and nothing else is served.
const folders = new Map([['three', path.join(process.env.NODE_PATH, 'three')], ['peers', __dirname]]);

const server = http.createServer(async (request, response) => {
  if (request.url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  try {
    const [, name, ...rest] = decodeURIComponent(request.url).split('/');
    const file = path.join(folders.get(name), ...rest);
    if (!file.startsWith(folders.get(name) + path.sep)) throw new Error('outside the folder');
    const body = await fs.promises.readFile(file);
    response.writeHead(200, {
      'content-type': file.endsWith('.js') ? 'text/javascript' : 'application/octet-stream',
      'content-length': body.length,
      'cache-control': 'no-store',
    }).end(body);
  } catch {
    response.writeHead(404).end();
  }
});

function modelUrl(file) {
  const name = `model${folders.size}`;
  folders.set(name, path.dirname(file));
  return `/${name}/${encodeURIComponent(path.basename(file))}`;
}

// Each engine is a browser, since the pages of one browser would queue on its one GPU process.
async function startEngine(width, height, antialias) {
  const browser = await puppeteer.launch({
    executablePath: '/usr/bin/chromium-headless-shell',
    headless: 'shell', // starts about a second sooner than the full browser
    pipe: true,
    args: ['--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist',
      ...(process.getuid() === 0 ? ['--no-sandbox'] : [])],
  });
  browsers.push(browser);
  const [page] = await browser.pages();
  page.on('pageerror', (error) => console.error(error.message));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const call = (name, ...rest) => page.evaluate((n, r) => window.peer[n](...r), name, rest);
  const png = async (...what) => Buffer.from(await call(...what), 'base64');
  return { call, png, renderer: await call('start', width, height, antialias) };
}

function save(name, png) {
  fs.writeFileSync(path.join(job.out, name), png);
}

async function timeFrames(engine, draw) {
  for (let i = -WARM_UP; i < 0; i++) await engine.png(draw, i);
  const pictures = [];
  const start = performance.now();
  for (let i = 0; i < job.frames; i++) pictures.push(await engine.png(draw, i));
  const seconds = (performance.now() - start) / 1000;
  save('first.png', pictures[0]);
  save('last.png', pictures.pop());
  return { seconds, renderer: engine.renderer };
}

const tasks = {
  async cold() {
    const engine = await startEngine(512, 512, true);
    save('cold.png', await engine.png('thumbnail', modelUrl(job.models[0])));
    return { renderer: engine.renderer };
  },

  async thumbs() {
    const engines = [];
    while (engines.length < BROWSERS) {
      const engine = await startEngine(512, 512, true);
      await engine.png('thumbnail', modelUrl(job.warm_up));
      engines.push(engine);
    }
    const queue = job.models.entries(); // shared, so that each engine takes the next file when it is free
    const start = performance.now();
    await Promise.all(engines.map(async (engine) => {
      for (const [i, model] of queue) {
        save(`${i}-${path.basename(model)}.png`, await engine.png('thumbnail', modelUrl(model)));
      }
    }));
    return { seconds: (performance.now() - start) / 1000, renderer: engines[0].renderer };
  },

  async orbit() {
    const engine = await startEngine(1280, 720, job.antialias);
    await engine.call('show', modelUrl(job.models[0]));
    return timeFrames(engine, 'orbitFrame');
  },

  async instances() {
    const engine = await startEngine(1280, 720, false);
    await engine.call('showCubes');
    return timeFrames(engine, 'cubesFrame');
  },
};

server.listen(0, '127.0.0.1', async () => {
  try {
    console.log(JSON.stringify(await tasks[job.task]()));
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
    server.close();
  }
});

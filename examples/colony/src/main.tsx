import { App } from 'hookwright';
import { WorldProvider } from 'hookwright/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { rules } from './game/index.ts';
import { physics } from './physics/index.ts';
import { Page } from './ui/Page.tsx';
import { view } from './view/index.ts';

export const app = new App({ capacity: 1024, debug: import.meta.env.DEV }).addPlugins(rules, physics);
const root = createRoot(document.getElementById('root') as HTMLElement);

try {
  await view(app);
  app.run();
  root.render(
    <StrictMode>
      <WorldProvider world={app.world}>
        <Page />
      </WorldProvider>
    </StrictMode>,
  );
} catch (error) {
  root.render(<p className="card">The game could not start. It needs WebGL. ({String(error)})</p>);
}

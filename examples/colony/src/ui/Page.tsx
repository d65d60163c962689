import { useResource } from 'hookwright/react';
import { Screen } from '../game/components.ts';
import { Banner } from './Banner.tsx';
import { Field } from './Field.tsx';
import { Goal } from './Goal.tsx';
import { Menu } from './Menu.tsx';
import { Orders } from './Orders.tsx';
import { Settlers } from './Settlers.tsx';
import { TopBar } from './TopBar.tsx';

export function Page() {
  const screen = useResource(Screen, ({ current }) => current);
  if (screen === 'menu') return <Menu />;
  return (
    <main className="colony">
      <TopBar />
      <Field />
      <Banner />
      <aside>
        <Goal />
        <Settlers />
        <Orders />
      </aside>
    </main>
  );
}

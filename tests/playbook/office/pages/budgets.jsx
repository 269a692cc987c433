// Radix: Select, Slider and DropdownMenu.

import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";

import { options } from "../lists.mjs";
import { load, patch, save } from "../parts/api.js";
import { report } from "../parts/plain.js";
import { render, useValues } from "../parts/react.js";

const CURRENCIES = options("Canadian dollar", "Euro", "Pound sterling", "Swedish krona", "Swiss franc", "Yen");
const FOLDERS = options("Drafts", "Not approved", "Approved", "Next year", "This year");

function Budget({ record }) {
  const [budget, set] = useValues(record);
  async function submit(event) {
    event.preventDefault();
    await save(budget);
    report("Budget saved.");
  }
  async function move({ value, label }) {
    await patch(location.pathname.split("/").at(-1), { folder: value });
    set({ folder: value });
    report(`Budget moved to ${label}.`);
  }
  return (
    <form className="card" onSubmit={submit}>
      <div className="field">
        <h2>{budget.name}</h2>
        <Menu.Root>
          <Menu.Trigger className="button">Move to folder</Menu.Trigger>
          <Menu.Portal>
            <Menu.Content className="menu" align="start" sideOffset={4}>
              {FOLDERS.map((folder) => (
                <Menu.Item key={folder.value} className="menu-item" onSelect={() => move(folder)}>
                  {folder.label}
                </Menu.Item>
              ))}
            </Menu.Content>
          </Menu.Portal>
        </Menu.Root>
      </div>
      <div className="field">
        <label htmlFor="currency">Currency</label>
        <Select.Root value={budget.currency} onValueChange={(currency) => set({ currency })}>
          <Select.Trigger id="currency" className="input">
            <Select.Value /> <Select.Icon />
          </Select.Trigger>
          <Select.Portal>
            <Select.Content className="menu">
              <Select.Viewport>
                {CURRENCIES.map(({ value, label }) => (
                  <Select.Item key={value} value={value} className="menu-item">
                    <Select.ItemText>{label}</Select.ItemText>
                    <Select.ItemIndicator> ✓</Select.ItemIndicator>
                  </Select.Item>
                ))}
              </Select.Viewport>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      </div>
      <div className="field">
        <div className="label">Alert at {budget.alertAt}% spent</div>
        <Slider.Root
          className="slider"
          min={10}
          max={100}
          value={[budget.alertAt]}
          onValueChange={([alertAt]) => set({ alertAt })}
        >
          <Slider.Track className="slider-track">
            <Slider.Range className="slider-range" />
          </Slider.Track>
          <Slider.Thumb className="slider-thumb" aria-label="Alert threshold" />
        </Slider.Root>
      </div>
      <button className="button">Save budget</button>
    </form>
  );
}

render(<Budget record={await load()} />);

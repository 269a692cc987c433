// react-select: single, multi and async.

import Select from "react-select";
import AsyncSelect from "react-select/async";

import { options, PEOPLE } from "../lists.mjs";
import { load, save, search } from "../parts/api.js";
import { report } from "../parts/plain.js";
import { render, useValues } from "../parts/react.js";

const STAGES = options("Planning", "Design review", "Design", "Pre-launch", "Launch", "Closed");
const SKILLS = options("Copywriting", "Design", "JavaScript", "Java", "NoSQL", "SQL", "Testing");

const asOption = ({ id, name }) => ({ value: id, label: name });
const findPeople = async (words) => (await search("people", words)).map(asOption);

function Project({ record }) {
  const [project, set] = useValues({ name: "", stage: "", skills: [], lead: null, ...record });
  async function submit(event) {
    event.preventDefault();
    await save(project);
    report("Project saved.");
  }
  return (
    <form className="card" onSubmit={submit}>
      <div className="field">
        <label htmlFor="name">Name</label>
        <input
          id="name"
          className="input"
          value={project.name}
          onChange={({ target }) => set({ name: target.value })}
        />
      </div>
      <div className="field">
        <label htmlFor="stage">Stage</label>
        <Select
          inputId="stage"
          options={STAGES}
          defaultValue={STAGES.find(({ value }) => value === record.stage)}
          onChange={({ value }) => set({ stage: value })}
        />
      </div>
      <div className="field">
        <label>Skills needed</label>
        <Select
          isMulti
          name="skills"
          options={SKILLS}
          defaultValue={SKILLS.filter(({ value }) => record.skills?.includes(value))}
          onChange={(chosen) => set({ skills: chosen.map(({ value }) => value) })}
        />
      </div>
      <div className="field">
        <label htmlFor="lead">Project lead</label>
        <AsyncSelect
          inputId="lead"
          cacheOptions
          loadOptions={findPeople}
          defaultValue={PEOPLE.map(asOption).find(({ value }) => value === record.lead)}
          onChange={({ value }) => set({ lead: value })}
        />
      </div>
      <button className="button">Save project</button>
    </form>
  );
}

render(<Project record={await load()} />);

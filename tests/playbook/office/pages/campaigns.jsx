// Ant Design: DatePicker, RangePicker and TimePicker.

import { Button, DatePicker, Form, Input, message, TimePicker } from "antd";
import dayjs from "dayjs";

import { load, save } from "../parts/api.js";
import { render } from "../parts/react.js";

const iso = (date) => date?.format("YYYY-MM-DD") ?? "";
const isSunday = (date, { type }) => type === "date" && date.day() === 0;
const isPast = (date) => date.isBefore(dayjs(), "day");
const atNight = () => ({ disabledHours: () => [0, 1, 2, 3, 4, 5] });

async function submit({ name, launch, review, period, sendAt }) {
  const [from, to] = [iso(period?.[0]), iso(period?.[1])];
  await save({ name, launch: iso(launch), review: iso(review), from, to, sendAt: sendAt?.format("HH:mm") ?? "" });
  message.success("Campaign saved.");
}

const { name, launch, review, from, to, sendAt } = await load();
const values = {
  name,
  launch: launch && dayjs(launch),
  review: review && dayjs(review),
  period: from ? [dayjs(from), dayjs(to)] : null,
  sendAt: sendAt ? dayjs(`2000-01-01T${sendAt}`) : null,
};
render(
  <div className="card">
    <Form name="campaign" labelCol={{ span: 6 }} initialValues={values} onFinish={submit}>
      <Form.Item name="name" label="Name">
        <Input />
      </Form.Item>
      <Form.Item name="launch" label="Launch date">
        <DatePicker disabledDate={isSunday} />
      </Form.Item>
      <Form.Item name="review" label="Review date">
        <DatePicker format="DD/MM/YYYY" />
      </Form.Item>
      <Form.Item name="period" label="Offer period">
        <DatePicker.RangePicker disabledDate={isPast} />
      </Form.Item>
      <Form.Item name="sendAt" label="Send emails at">
        <TimePicker format="HH:mm" minuteStep={5} disabledTime={atNight} />
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Save campaign
      </Button>
    </Form>
  </div>,
);

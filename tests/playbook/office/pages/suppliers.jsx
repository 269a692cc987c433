// Ant Design: Select, Cascader, TreeSelect and InputNumber.

import { Button, Cascader, Form, Input, InputNumber, message, Select, TreeSelect } from "antd";

import { COST_CENTRES, COUNTRIES, options } from "../lists.mjs";
import { load, save } from "../parts/api.js";
import { render } from "../parts/react.js";

const branch = (label, ...children) => ({
  ...options(label)[0],
  children: children.map((child) => (typeof child === "string" ? options(child)[0] : child)),
});

const CERTIFICATES = options("B Corp", "Fairtrade Gold", "Fairtrade", "FSC", "ISO 14001", "ISO 27001", "ISO 9001");
const OFFICES = [
  branch("Americas", branch("Brazil", "Porto Alegre", "Recife"), branch("Mexico", "Mérida", "Valladolid")),
  branch("Asia", branch("Japan", "Kyoto", "Tokyo")),
  branch("Europe", branch("Portugal", "Lisbon", "Porto"), branch("Spain", "Madrid", "Valladolid")),
];
const CATEGORIES = [
  branch("Equipment", "Laptop bags", "Laptops", "Phones"),
  branch("Services", "Window cleaning", "Cleaning", "Couriers"),
  branch("Supplies", "Paper", "Toner"),
];

async function submit(values) {
  await save({ ...values, office: values.office?.join("/") ?? "" });
  message.success("Supplier saved.");
}

const record = await load();
render(
  <div className="card">
    <Form
      name="supplier"
      labelCol={{ span: 6 }}
      initialValues={{ ...record, office: record.office?.split("/") }}
      onFinish={submit}
    >
      <Form.Item name="name" label="Name">
        <Input />
      </Form.Item>
      <Form.Item name="country" label="Country">
        <Select showSearch={{ optionFilterProp: "label" }} options={COUNTRIES} placeholder="Select a country" />
      </Form.Item>
      <Form.Item name="costCentre" label="Cost centre">
        <Select options={COST_CENTRES} />
      </Form.Item>
      <Form.Item name="certificates" label="Certificates">
        <Select mode="multiple" showSearch={{ optionFilterProp: "label" }} options={CERTIFICATES} />
      </Form.Item>
      <Form.Item name="office" label="Nearest office">
        <Cascader options={OFFICES} />
      </Form.Item>
      <Form.Item name="category" label="Category">
        <TreeSelect treeData={CATEGORIES} />
      </Form.Item>
      <Form.Item name="paymentDays" label="Days to pay">
        <InputNumber min={0} max={90} />
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Save supplier
      </Button>
    </Form>
  </div>,
);

// Ant Design: a Table with actions, and a Select in a Modal.

import { Button, Form, message, Modal, Select, Space, Table } from "antd";
import { useState } from "react";

import { options } from "../lists.mjs";
import { load, patch } from "../parts/api.js";
import { render } from "../parts/react.js";

const CARRIERS = options("City Courier", "Parcel Post Express", "Parcel Post", "Rail Cargo", "Sea Freight");

function Orders({ first }) {
  const [orders, setOrders] = useState(first);
  const [assigning, setAssigning] = useState(null);
  const [form] = Form.useForm();
  async function update({ id, name }, fields) {
    await patch(id, fields);
    setOrders(await load());
    setAssigning(null);
    message.success(`Order of ${name} saved.`);
  }
  const actions = (_, order) => (
    <Space>
      <a onClick={() => update(order, { status: "Approved" })}>Approve</a>
      <a onClick={() => update(order, { status: "On hold" })}>Hold</a>
      <Button size="small" onClick={() => setAssigning(order)}>
        Assign carrier
      </Button>
    </Space>
  );
  const columns = [
    { title: "Customer", dataIndex: "name" },
    { title: "Items", dataIndex: "items" },
    { title: "Status", dataIndex: "status" },
    { title: "Carrier", dataIndex: "carrier", render: (id) => CARRIERS.find(({ value }) => value === id)?.label },
    { title: "Actions", key: "actions", render: actions },
  ];
  return (
    <>
      <Table rowKey="id" columns={columns} dataSource={orders} pagination={false} />
      <Modal
        title="Assign a carrier"
        open={Boolean(assigning)}
        onOk={form.submit}
        onCancel={() => setAssigning(null)}
        destroyOnHidden
      >
        <Form
          form={form}
          layout="vertical"
          preserve={false}
          onFinish={({ carrier }) => update(assigning, { carrier: carrier ?? null })}
        >
          <Form.Item name="carrier" label="Carrier">
            <Select options={CARRIERS} placeholder="Select a carrier" />
          </Form.Item>
        </Form>
      </Modal>
    </>
  );
}

render(<Orders first={await load()} />);

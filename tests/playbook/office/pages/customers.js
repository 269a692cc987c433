// Masked fields: Inputmask, AutoNumeric and IMask.

import AutoNumeric from "autonumeric";
import IMask from "imask";
import Inputmask from "inputmask";

import { load, save } from "../parts/api.js";
import { field, showForm } from "../parts/plain.js";

const { name, phone, creditLimit, vat } = showForm({
  noun: "Customer",
  record: await load(),
  fields: [
    field("name", "Name"),
    field("phone", "Phone"),
    field("creditLimit", "Credit limit"),
    field("vat", "VAT number"),
  ],
  submit: () =>
    save({ name: name.value, phone: phone.value, creditLimit: amount.getNumericString(), vat: number.unmaskedValue }),
}).elements;

Inputmask("+1 (999) 999-9999").mask(phone);
const amount = new AutoNumeric(creditLimit, { currencySymbol: "$", minimumValue: "0", maximumValue: "99999.99" });
const number = IMask(vat, { mask: "aa 000.000.000", prepareChar: (letter) => letter.toUpperCase() });

// flatpickr: a date and a range. It posts a classic form.

import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

import { field, showForm } from "../parts/plain.js";

showForm({
  noun: "Booking",
  fields: [field("guest", "Guest"), field("visit", "Site visit"), field("stay", "Hotel stay")],
  submit: (form) => fetch("/api/bookings", { method: "POST", body: new URLSearchParams(new FormData(form)) }),
});

flatpickr("#visit", { altInput: true, altFormat: "F j, Y", disable: [(date) => date.getDay() === 0] });
flatpickr("#stay", { mode: "range", minDate: "today" });

import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp } from "vue";
import Checkout from "./Checkout.jsx";
import Price from "./Price.vue";
import Stock from "./Stock.svelte";

createRoot(document.getElementById("react")).render(createElement(Checkout));
createApp(Price).mount("#vue");
mount(Stock, { target: document.getElementById("svelte") });

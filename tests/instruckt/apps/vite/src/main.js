import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp } from "vue";
import Checkout from "./Checkout.jsx";
import Offer from "./Offer.vue";
import Shelf from "./Shelf.svelte";
import "./shop.css";

createRoot(document.getElementById("react")).render(createElement(Checkout));
createApp(Offer).mount("#vue");
mount(Shelf, { target: document.getElementById("svelte") });

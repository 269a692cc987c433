<script setup>
import { Label, Toggle } from "reka-ui";
</script>

<template>
  <p class="price">12 euros</p>
  <Toggle>Gift wrap</Toggle>
  <Label as-child>
    <i>With tax</i>
  </Label>
  <slot />
</template>

<style scoped>
.price {
  color: green;
}
</style>

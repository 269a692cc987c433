<script setup>
import Price from "./Price.vue";
</script>

<template>
  <div>
    <Price>
      <b>Today only</b>
    </Price>
  </div>
</template>

<template>
  <p>12 euros</p>
</template>

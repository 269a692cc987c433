<script>
  import { Toggle } from "bits-ui";

  const { children } = $props();
</script>

<p class="stock">3 left</p>
{#if children}
  <Toggle.Root>Remind me</Toggle.Root>
  {@render children()}
{/if}

<style>
  .stock {
    color: orange;
  }
</style>

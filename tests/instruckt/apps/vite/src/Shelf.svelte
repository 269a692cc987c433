<script>
  import Stock from "./Stock.svelte";
</script>

<Stock>
  <b>Going fast</b>
</Stock>

<h2>Stock</h2>
<p>3 left</p>

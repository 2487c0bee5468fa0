# For working on the prompt, so that claims.yaml stays unseen. Written and labelled by a model.
- name: profile
  html: |
    <nav><a href="#">Home</a> <a href="#">Account</a></nav>
    <h1>Account settings</h1>
    <p>Your changes have been saved.</p>
    <p>Display name: Kofi Mensah</p>
    <p>Two-factor authentication is off.</p>
    <p>Plan: Free (3 of 5 projects used)</p>
  holds: [The settings were saved, The account is on the free plan]
  fails: [Two-factor authentication is enabled, The display name is Ada Mensah]
- name: upload
  html: |
    <h1>Import contacts</h1>
    <p>Upload failed: contacts.csv is larger than 10 MB.</p>
    <p>Imported contacts appear in your address book within a minute.</p>
    <button>Choose another file</button>
  holds: [The file was too big, The import did not work]
  fails: [The contacts were imported, The file was rejected because of a virus]
- name: tickets
  html: |
    <h1>Support tickets</h1>
    <ul><li>T-71 Printer jams, closed, assigned to Lena
    <li>T-72 VPN is slow, open, assigned to Omar</ul>
    <p>Average first reply: 3 hours</p>
  holds: [The printer ticket is closed, Omar has the VPN ticket]
  fails: [The VPN ticket is closed, Tickets get a first reply within 1 hour on average]
- name: hotel
  html: |
    <h1>Hotel Miramar</h1>
    <p>Double room, 2 nights, 8 to 10 August. Breakfast is not included.</p>
    <p>Your booking is pending. The hotel will confirm within 24 hours.</p>
    <p>Free cancellation until 6 August.</p>
  holds: [The stay is for two nights, The booking can be cancelled for free]
  fails: [The booking is confirmed, The price covers breakfast]
- name: parcel-zh
  html: |
    <h1>物流信息</h1>
    <p>包裹正在运输途中，预计明天送达。</p>
    <p>收货城市：杭州</p>
  holds: [包裹还在运输中, The parcel is going to Hangzhou]
  fails: [包裹已经签收, 收货城市是北京]

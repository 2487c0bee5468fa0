url: http://desk.test/staff
steps: [{ click: Enter }]
accept: { see: Orders }
